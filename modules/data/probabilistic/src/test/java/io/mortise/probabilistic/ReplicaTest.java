package io.mortise.probabilistic;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.Extension;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.host.StartupException;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.testkit.Await;
import io.mortise.testkit.server.InProcessServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A replica must end up with its primary's bytes, whatever its own settings are, and whatever is read on either side. */
final class ReplicaTest {

    @Test
    void aReplicaThatJoinsMidwayWithOtherSettingsGetsTheSameData() throws IOException, StartupException {
        try (InProcessServer first = InProcessServer.startShippedWith(new JournalCommand());
                InProcessServer second = InProcessServer.startShippedWith();
                RespClient primary = first.connect();
                RespClient replica = second.connect()) {
            primary.require(
                    "CONFIG",
                    "SET",
                    "bf-initial-size",
                    10,
                    "cf-initial-size",
                    16,
                    "proto-max-bulk-len",
                    "1mb",
                    "repl-diskless-sync-delay",
                    0);
            replica.require("CONFIG", "SET", "bf-error-rate", 0.2, "cf-bucket-size", 4, "cf-max-expansions", 1);
            RandomRequests requests = new RandomRequests(1);
            primary.pipeline(requests.creations());
            primary.pipeline(requests.next(500));
            replica.require("REPLICAOF", "127.0.0.1", first.port());

            for (int round = 0; round < 6; round++) {
                awaitSameData(primary, replica, "round " + round);
                replica.call("TDIGEST.QUANTILE", "digest", 0.5);
                primary.require("DEL", round % 2 == 0 ? "bloom" : "cuckoo");
                primary.pipeline(requests.next(500));
            }

            // The primary's limit stops these filters from growing, and a replica has no such limit.
            primary.require("BF.RESERVE", "limited bloom", 0.001, 100, "EXPANSION", 32_768);
            primary.require("CF.RESERVE", "limited cuckoo", 64, "EXPANSION", 32_768);
            List<Integer> items = IntStream.range(0, 200).boxed().toList();
            assertThat(primary.call("BF.MADD", "limited bloom", items).toString())
                    .endsWith("proto-max-bulk-len]");
            assertThat(primary.call("CF.INSERT", "limited cuckoo", "ITEMS", items)
                            .toString())
                    .contains(":-1");

            // These requests fail in whole or in part, and still reach the replica of a Redis primary.
            primary.require("BF.INSERT", "full", "CAPACITY", 1, "NONSCALING", "ITEMS", "a");
            primary.require("TEST.JOURNAL", "BF.ADD", "full", "b");
            primary.call("CMS.INCRBY", "counts", "a", 1L << 40);
            primary.call("TOPK.INCRBY", "top", "a", 1, "b", -1);
            awaitSameData(primary, replica, "the end");
        }
    }

    private static final class JournalCommand implements Extension {

        @Override
        public List<Command> commands() {
            return List.of(Family.SERVER
                    .command("TEST.JOURNAL", "argument...")
                    .summary("Journals a request without running it.")
                    .arity(-2)
                    .flags(Flag.WRITE)
                    .handler(call -> {
                        call.journalAs(() -> IntStream.range(1, call.count())
                                .mapToObj(call::bytes)
                                .toList());
                        call.reply().ok();
                    }));
        }
    }

    private static void awaitSameData(RespClient primary, RespClient replica, String mark) {
        primary.require("SET", "mark", mark);
        Await.until(
                "the replica has " + mark,
                Duration.ofSeconds(60),
                () -> replica.call("GET", "mark").toString().contains(mark));
        for (Reply key : primary.require("KEYS", "*").elements()) {
            assertThat(replica.call("DUMP", key.bytes()))
                    .as("%s at %s", key, mark)
                    .isEqualTo(primary.call("DUMP", key.bytes()));
        }
    }
}
