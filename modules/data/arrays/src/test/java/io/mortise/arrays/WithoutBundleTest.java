package io.mortise.arrays;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.RespClient;
import io.mortise.keys.KeysExtension;
import io.mortise.rdb.commands.RdbExtension;
import io.mortise.testkit.server.InProcessServer;
import java.util.List;
import org.junit.jupiter.api.Test;

final class WithoutBundleTest {

    @Test
    void aServerWithoutTheBundleKeepsAnArrayAndWritesItBack() throws Exception {
        try (InProcessServer full = InProcessServer.startShippedWith(new ArraysExtension());
                InProcessServer bare =
                        InProcessServer.start(List.of(new RdbExtension(), new KeysExtension()), List.of());
                RespClient keeper = bare.connect();
                RespClient client = full.connect()) {
            client.require("ARRING", "array", 3, "a", "b", "c", "d");
            client.require("ARSET", "array", "18446744073709551614", "x".repeat(20_000));
            ByteString payload = client.require("DUMP", "array").bytes();

            keeper.require("RESTORE", "array", 0, payload);

            assertThat(keeper.require("TYPE", "array").text()).isEqualTo("array");
            assertThat(keeper.require("DUMP", "array").bytes()).isEqualTo(payload);
        }
    }
}
