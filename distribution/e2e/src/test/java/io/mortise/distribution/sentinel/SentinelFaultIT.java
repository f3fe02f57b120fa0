package io.mortise.distribution.sentinel;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.Reply;
import io.mortise.distribution.fault.ClientThreads;
import io.mortise.distribution.fault.FaultInjector;
import io.mortise.distribution.fault.History;
import io.mortise.distribution.fault.History.Operation;
import io.mortise.distribution.fault.History.Outcome;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** Kills, pauses and partitions primaries and sentinels under load. A failed run leaves its logs and history behind. */
class SentinelFaultIT {

    private static final Pattern EPOCH_OR_PROMOTION =
            Pattern.compile("\\+new-epoch (\\d+)|\\+failover-state-send-slaveof-noone slave (\\S+)");

    @TempDir(cleanup = CleanupMode.ON_SUCCESS)
    Path folder;

    private final History history = new History();
    private final List<Duration> outages = new ArrayList<>();

    @Test
    void failoversPromoteOnceForEachEpochAndKeepWhatEveryReplicaConfirmed() throws IOException {
        long seed = TestOptions.seed();
        int rounds = Testbed.rounds(3);
        System.out.println("Sentinel's fault test has the seed " + seed + " and the folder " + folder);
        try (Testbed testbed = new Testbed(folder)) {
            SentinelDeployment deployment = new SentinelDeployment(testbed, Product.chosen(), Product.chosen());
            deployment.start();
            FaultInjector faults = new FaultInjector(testbed, history, seed);
            List<SentinelWriter> writers = deployment.sentinels.stream()
                    .map(sentinel -> new SentinelWriter(deployment, sentinel, history))
                    .toList();
            try (ClientThreads unused = new ClientThreads(writers, Duration.ofMillis(20))) {
                for (int round = 0; round < rounds; round++) {
                    play(round, deployment, faults);
                }
            } finally {
                writers.forEach(SentinelWriter::close);
                history.write(folder.resolve("history.tsv"));
            }
            judge(deployment, rounds);
        }
    }

    private void play(int round, SentinelDeployment deployment, FaultInjector faults) {
        ProxiedNode primary = deployment.awaitHealthy();
        Duration calm = history.now();
        awaitWrite(calm, write -> write.outcome() == Outcome.CONFIRMED);
        ProxiedNode replica = faults.pick(
                deployment.servers.stream().filter(it -> !it.equals(primary)).toList());
        ProxiedNode leader = deployment.leader();
        // The hardest case comes first, and most often.
        List<List<ProxiedNode>> choices = List.of(
                List.of(primary, leader),
                List.of(primary, leader),
                List.of(primary),
                List.of(primary, faults.pick(deployment.sentinels)),
                List.of(replica, leader));
        List<ProxiedNode> victims = round == 0 ? choices.get(0) : faults.pick(choices);
        Await.elapsed(Duration.ofMillis(faults.random().nextInt(500)));

        faults.inject(victims);
        Duration struck = history.now();
        if (victims.contains(primary)) {
            outages.add(awaitWrite(struck, write -> !write.server().equals(primary.toString()))
                    .ended()
                    .minus(struck));
        } else {
            Await.elapsed(SentinelDeployment.DOWN_AFTER);
        }
        // Sometimes the old primary comes back in the middle of the failover, and sometimes after it.
        Await.elapsed(Duration.ofMillis(faults.random().nextInt(1_000)));
        faults.repair();
    }

    private Operation awaitWrite(Duration after, Predicate<Operation> test) {
        SentinelDeployment.await(
                "a write succeeds", () -> history.firstAcknowledged(after, test).isPresent());
        return history.firstAcknowledged(after, test).orElseThrow();
    }

    private void judge(SentinelDeployment deployment, int rounds) {
        Set<String> kept = written(deployment.awaitHealthy());
        SentinelDeployment.await(
                "the replicas have the same data",
                () -> deployment.servers.stream()
                        .allMatch(server -> written(server).equals(kept)));
        Set<String> acknowledged = values(Outcome.ACKNOWLEDGED);
        Set<String> confirmed = values(Outcome.CONFIRMED);
        Map<Long, Set<String>> promotions = promotions(deployment);
        System.out.printf(
                "%s, %d rounds, %d promotions: lost %d of %d confirmed writes, and %d of %d acknowledged. Outages: %s%n",
                Product.chosen(),
                rounds,
                promotions.size(),
                confirmed.stream().filter(value -> !kept.contains(value)).count(),
                confirmed.size(),
                acknowledged.stream().filter(value -> !kept.contains(value)).count(),
                acknowledged.size(),
                History.summary(outages));

        assertThat(confirmed)
                .isNotEmpty()
                .filteredOn(value -> !kept.contains(value))
                .isEmpty();
        assertThat(values(Outcome.REFUSED)).filteredOn(kept::contains).isEmpty();
        assertThat(promotions)
                .hasSizeGreaterThanOrEqualTo(outages.size())
                .allSatisfy((epoch, promoted) -> assertThat(promoted).hasSize(1));
    }

    private static Set<String> written(ProxiedNode server) {
        return SentinelDeployment.call(server, "SMEMBERS", SentinelWriter.KEY).elements().stream()
                .map(Reply::text)
                .collect(toSet());
    }

    private Set<String> values(Outcome outcome) {
        return history.operations().stream()
                .filter(operation -> operation.outcome() == outcome)
                .map(Operation::value)
                .collect(toSet());
    }

    /** For each epoch, which sentinel promoted which replica, by their logs. */
    private static Map<Long, Set<String>> promotions(SentinelDeployment deployment) {
        Map<Long, Set<String>> promotions = new TreeMap<>();
        for (ProxiedNode sentinel : deployment.sentinels) {
            long epoch = 0;
            for (Matcher event = EPOCH_OR_PROMOTION.matcher(sentinel.log()); event.find(); ) {
                if (event.group(1) != null) {
                    epoch = Long.parseLong(event.group(1));
                } else {
                    promotions.computeIfAbsent(epoch, key -> new HashSet<>()).add(sentinel + " " + event.group(2));
                }
            }
        }
        return promotions;
    }
}
