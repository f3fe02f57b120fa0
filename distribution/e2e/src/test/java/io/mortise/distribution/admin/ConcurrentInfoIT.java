package io.mortise.distribution.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Engine;
import io.mortise.testkit.ServerProcess;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** {@code INFO} runs beside other commands and beside itself. A bundle whose report throws loses its fields. */
class ConcurrentInfoIT {
    private static final int ROUNDS = 200;
    private static final String LIBRARY = "#!lua name=lib\nredis.register_function('one', function() return 1 end)";

    @Test
    void everyReportIsCompleteWhileOtherClientsChangeWhatItReads() throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try (ServerProcess server = Servers.startMortise(Engine.HEAP, Map.of())) {
            List<Callable<Integer>> clients = List.of(
                    repeat(server, ConcurrentInfoIT::checkInfo),
                    repeat(server, ConcurrentInfoIT::checkInfo),
                    repeat(server, ConcurrentInfoIT::checkInfo),
                    repeat(server, ConcurrentInfoIT::useTrackedKey),
                    repeat(server, ConcurrentInfoIT::useLua));

            for (Future<Integer> client : threads.invokeAll(clients)) {
                assertThat(client.get()).isEqualTo(ROUNDS);
            }
        } finally {
            threads.shutdownNow();
        }
    }

    private static void checkInfo(RespClient client) {
        assertThat(client.require("INFO", "everything").text())
                .contains("instantaneous_ops_per_sec:", "used_memory_lua:", "tracking_total_items:")
                .contains("storage_engine:", "rdb_saves:", "pubsub_channels:", "connected_clients:");
    }

    private static void useTrackedKey(RespClient client) {
        client.require("CLIENT", "TRACKING", "ON");
        client.require("GET", "key");
        client.require("INCR", "key");
        client.require("CONFIG", "RESETSTAT"); // The next commands build new histograms.
    }

    /** Leaves garbage in the interpreter, which the next report collects. */
    private static void useLua(RespClient client) {
        client.require("FUNCTION", "LOAD", "REPLACE", LIBRARY);
        assertThat(client.require("FCALL", "one", 0).integer()).isOne();
        client.require("EVAL", "local t = {} for i = 1, 5000 do t[i] = {} end", 0);
    }

    private static Callable<Integer> repeat(ServerProcess server, Consumer<RespClient> round) {
        return () -> {
            int done = 0;
            try (RespClient client = server.connect()) {
                for (; done < ROUNDS; done++) {
                    round.accept(client);
                }
            }
            return done;
        };
    }
}
