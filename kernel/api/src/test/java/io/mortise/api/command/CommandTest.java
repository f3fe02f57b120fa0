package io.mortise.api.command;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import org.junit.jupiter.api.Test;

final class CommandTest {

    private static final Bytes ARGUMENT = Bytes.of("argument");

    @Test
    void theElementToPrefetchIsTheArgumentUnlessTheCommandComputesIt() {
        Command plain = lookUp().element(2).handler(call -> {});
        Command computing =
                lookUp().element(2, argument -> argument.slice(0, 3)).handler(call -> {});

        assertThat(plain.elementFor(ARGUMENT)).isEqualTo(ARGUMENT);
        assertThat(computing.elementPosition()).isEqualTo(2);
        assertThat(computing.elementFor(ARGUMENT)).isEqualTo(Bytes.of("arg"));
    }

    private static Command.Builder lookUp() {
        return Family.of("test")
                .command("LOOKUP", "key field")
                .summary("Looks up a field.")
                .arity(3)
                .keys(KeySpec.at(1, KeyFlag.READ, KeyFlag.ACCESS));
    }
}
