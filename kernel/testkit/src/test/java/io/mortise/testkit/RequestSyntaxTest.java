package io.mortise.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.mortise.client.Request;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

final class RequestSyntaxTest {
    @Test
    void parsesQuotesEscapesRepeatsAndSeries() {
        assertThat(RequestSyntax.parse(" SET \"a b\\x00\\xff\\n\\\"\"  \"\" \"ab\"*2 f{1..3} {tag}k "))
                .isEqualTo(Request.of(
                        "SET",
                        new byte[] {'a', ' ', 'b', 0, -1, '\n', '"'},
                        "",
                        "abab",
                        List.of("f1", "f2", "f3"),
                        "{tag}k"));
    }

    @Test
    void refusesAnOpenQuote() {
        assertThatIllegalArgumentException().isThrownBy(() -> RequestSyntax.parse("GET \"a"));
    }

    @Test
    void readsBackWhatItPrints() {
        Random random = new Random(1);
        for (int round = 0; round < 1000; round++) {
            byte[] word = new byte[random.nextInt(6)];
            random.nextBytes(word);
            Request request = Request.of(word, "x".repeat(random.nextInt(50)), "m{1..2}");
            assertThat(RequestSyntax.parse(request.toString())).isEqualTo(request);
        }
    }
}
