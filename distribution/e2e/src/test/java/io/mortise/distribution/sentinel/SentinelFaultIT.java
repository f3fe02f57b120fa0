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
import io.mortise.distribution.fault.ReadAudit;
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
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills, pauses, partitions and replaces servers and sentinels while clients write and read. A failed run leaves its logs
 * and history behind.
 */
@Tag("slow")
class SentinelFaultIT {

    private static final Pattern EPOCH_OR_PROMOTION =
            Pattern.compile("\\+new-epoch (\\d+)|\\+failover-state-send-slaveof-noone slave (\\S+)");

    private final long seed = TestOptions.seed();
    private final Path folder;
    private final Testbed testbed;
    private final History history = new History();
    private final FaultInjector faults;
    private final List<Duration> outages = new ArrayList<>();
    private final List<Duration> gapsAtStops = new ArrayList<>();

    /** Servers that get only reads. A write that is held back would hold up the reads too, and so hide a stale one. */
    private final Set<ProxiedNode> onlyRead = ConcurrentHashMap.newKeySet();

    private SentinelDeployment deployment;

    /** What a round strikes. The rounds take these in turn. */
    private enum Plot {
        /** The primary is cut off together with a sentinel, whose client goes on writing to it. */
        CUT_OFF,
        PRIMARY_AND_LEADER,
        REPLICA_AND_LEADER,
        PRIMARY,
        /** A server and a sentinel. */
        ZONE,
        /** The primary is killed and started again at once. */
        RESTART,
        /** Two sentinels in turn are replaced by empty ones at new addresses, and then the primary is struck. */
        NEW_SENTINELS,
        /** The primary and then a replica get SIGTERM, and are replaced by empty servers at new addresses. */
        NEW_SERVERS,
        ALL_SENTINELS,
        /** {@code SENTINEL FAILOVER}. */
        SWITCH
    }

    SentinelFaultIT(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        this.folder = folder;
        testbed = new Testbed(folder);
        faults = new FaultInjector(testbed, history, seed);
        System.out.println("Sentinel's fault test has the seed " + seed + " and the folder " + folder);
    }

    @AfterEach
    void takeDown() throws IOException {
        testbed.close();
        history.write(folder.resolve("history.tsv"));
    }

    @Test
    void noAcknowledgedWriteIsLostAndNoReadIsStale() {
        int rounds = Testbed.rounds(3);
        deployment = new SentinelDeployment(testbed, Product.chosen(), Product.chosen());
        underLoad(() -> IntStream.range(0, rounds).forEach(round -> play(Plot.values()[round % Plot.values().length])));
        judge(rounds + " rounds");
    }

    /** The order of docs/rollouts.md: the sentinels, the replicas, and then the primary. */
    @Test
    @EnabledIfSystemProperty(named = "released.home", matches = ".+")
    void aReleasedDeploymentUpgradesOneNodeAtATime() {
        deployment = new SentinelDeployment(testbed, Product.RELEASED, Product.RELEASED);
        underLoad(() -> {
            for (ProxiedNode sentinel : deployment.sentinels) {
                sentinel.terminate();
                SentinelDeployment.awaitQuorum(sentinel.upgrade().start());
                switchWhilePaused(deployment.awaitHealthy(), sentinel);
            }
            ProxiedNode primary = deployment.awaitHealthy();
            deployment.replicasOf(primary).forEach(this::upgrade);
            switchWhilePaused(primary, deployment.sentinels.get(0));
            upgrade(primary);
            deployment.expectInSyncSet();
            play(Plot.CUT_OFF);
        });
        judge("an upgrade");
    }

    private void upgrade(ProxiedNode replica) {
        replica.terminate();
        replica.upgrade().start();
        deployment.awaitHealthy();
    }

    /** Replication is still asynchronous, so the primary's writers are paused first. */
    private void switchWhilePaused(ProxiedNode primary, ProxiedNode sentinel) {
        SentinelDeployment.call(primary, "CLIENT", "PAUSE", 5000, "WRITE");
        switchFrom(primary, sentinel);
        deployment.awaitHealthy();
    }

    private void underLoad(Runnable scenario) {
        deployment.start();
        List<SentinelClient> clients = new ArrayList<>();
        List<Runnable> steps = new ArrayList<>();
        for (int place = 0; place < deployment.sentinels.size(); place++) {
            SentinelClient writer = new SentinelClient(deployment, place, history);
            SentinelClient reader = new SentinelClient(deployment, place, history);
            clients.addAll(List.of(writer, reader));
            steps.addAll(List.of(() -> writer.write(onlyRead), reader::read));
        }
        try (ClientThreads unused = new ClientThreads(steps, Duration.ofMillis(20))) {
            scenario.run();
        } finally {
            clients.forEach(SentinelClient::close);
        }
    }

    private void play(Plot plot) {
        ProxiedNode primary = deployment.awaitHealthy();
        history.note(plot.name());
        awaitWrite(history.now(), write -> write.outcome() == Outcome.CONFIRMED);
        Await.elapsed(Duration.ofMillis(faults.random().nextInt(500)));
        ProxiedNode replica = faults.pick(deployment.replicasOf(primary));
        int zone = faults.random().nextInt(deployment.servers.size());
        if (plot != Plot.CUT_OFF && faults.random().nextBoolean()) {
            onlyRead.add(primary);
        }
        switch (plot) {
            case CUT_OFF ->
                awaitWritesAndMend(
                        primary,
                        List.of(primary, faults.pick(deployment.sentinels)),
                        victims -> faults.inject(FaultInjector.Fault.PARTITION, victims));
            case PRIMARY_AND_LEADER -> strikeAndMend(primary, primary, deployment.leader());
            case REPLICA_AND_LEADER -> strikeAndMend(primary, replica, deployment.leader());
            case PRIMARY -> strikeAndMend(primary, primary);
            case ZONE -> strikeAndMend(primary, deployment.servers.get(zone), deployment.sentinels.get(zone));
            case RESTART -> {
                faults.inject(FaultInjector.Fault.KILL, List.of(primary));
                faults.repair();
            }
            case NEW_SENTINELS -> replaceSentinelsAndStrike(primary, zone);
            case NEW_SERVERS -> replaceServers(primary);
            case ALL_SENTINELS -> strikeAndMend(primary, deployment.sentinels.toArray(ProxiedNode[]::new));
            case SWITCH -> switchFrom(primary, deployment.sentinels.get(zone));
        }
        onlyRead.clear();
    }

    private void strikeAndMend(ProxiedNode primary, ProxiedNode... victims) {
        onlyRead.retainAll(List.of(victims));
        Await.elapsed(Duration.ofMillis(100));
        awaitWritesAndMend(primary, List.of(victims), faults::inject);
    }

    private void awaitWritesAndMend(
            ProxiedNode primary, List<ProxiedNode> victims, Consumer<List<ProxiedNode>> strike) {
        Duration struck = history.now();
        strike.accept(victims);
        if (victims.contains(primary)) {
            Duration resumed = awaitWrite(
                            history.now(), write -> !write.server().equals(primary.toString()))
                    .ended();
            outages.add(resumed.minus(struck));
            history.note("RESUMED after " + resumed.minus(struck).toMillis() + " ms");
        } else {
            Await.elapsed(SentinelDeployment.DOWN_AFTER);
            awaitWrite(history.now(), write -> true);
        }
        // Sometimes the old primary comes back in the middle of the failover, and sometimes after it.
        Await.elapsed(Duration.ofMillis(faults.random().nextInt(1_000)));
        faults.repair();
    }

    private void replaceSentinelsAndStrike(ProxiedNode primary, int kept) {
        onlyRead.clear();
        for (ProxiedNode old : List.copyOf(deployment.sentinels)) {
            if (!old.equals(deployment.sentinels.get(kept))) {
                history.note("REPLACE " + old);
                if (faults.random().nextBoolean()) {
                    old.kill();
                } else {
                    old.terminate();
                }
                deployment.replaceSentinel(old, primary);
            }
        }
        strikeAndMend(primary, primary, deployment.sentinels.get(kept));
    }

    private void replaceServers(ProxiedNode primary) {
        onlyRead.clear();
        replaceServer(primary);
        replaceServer(faults.pick(deployment.replicasOf(deployment.primaryAccordingTo(deployment.sentinels.get(0)))));
    }

    private void replaceServer(ProxiedNode old) {
        history.note("SIGTERM " + old);
        Duration signalled = history.now();
        old.terminate();
        awaitWrite(history.now(), write -> true);
        gapsAtStops.add(history.longestGap(signalled, SentinelClient.KEY));
        deployment.replaceServer(old);
    }

    private void switchFrom(ProxiedNode primary, ProxiedNode sentinel) {
        SentinelDeployment.await(
                "a failover is accepted",
                () -> !SentinelDeployment.call(sentinel, "SENTINEL", "FAILOVER", SentinelDeployment.NAME)
                        .isError());
        awaitWrite(history.now(), write -> !write.server().equals(primary.toString()));
    }

    private Operation awaitWrite(Duration after, Predicate<Operation> test) {
        SentinelDeployment.await(
                "a write succeeds", () -> history.firstAcknowledged(after, test).isPresent());
        return history.firstAcknowledged(after, test).orElseThrow();
    }

    private void judge(String scenario) {
        Set<String> kept = written(deployment.awaitHealthy());
        SentinelDeployment.await(
                "the replicas have the same data",
                () -> deployment.servers.stream()
                        .allMatch(server -> written(server).equals(kept)));
        Set<String> acknowledged = values(Outcome.ACKNOWLEDGED);
        Set<String> confirmed = values(Outcome.CONFIRMED);
        Map<Long, Set<String>> promotions = promotions();
        ReadAudit reads = ReadAudit.of(history, kept);
        System.out.printf(
                "%s, %s, seed %d, %d promotions: lost %d of %d confirmed writes, and %d of %d acknowledged. %s. Outages: %s. After SIGTERM: %s%n",
                Product.chosen(),
                scenario,
                seed,
                promotions.size(),
                confirmed.stream().filter(value -> !kept.contains(value)).count(),
                confirmed.size(),
                acknowledged.stream().filter(value -> !kept.contains(value)).count(),
                acknowledged.size(),
                reads,
                History.summary(outages),
                History.summary(gapsAtStops));
        if (Product.chosen() == Product.MORTISE) {
            assertThat(acknowledged).filteredOn(value -> !kept.contains(value)).isEmpty();
            assertThat(reads).matches(ReadAudit::isClean);
        }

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
        return SentinelDeployment.call(server, "LRANGE", SentinelClient.KEY, 0, -1).elements().stream()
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
    private Map<Long, Set<String>> promotions() {
        Map<Long, Set<String>> promotions = new TreeMap<>();
        for (ProxiedNode sentinel : deployment.allSentinels) {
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
