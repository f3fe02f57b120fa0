package io.mortise.distribution.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.distribution.fault.ClientThreads;
import io.mortise.distribution.fault.FaultInjector;
import io.mortise.distribution.fault.History;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills, pauses and partitions the nodes of a cluster while clients write to every one of them. It takes {@code -Drounds},
 * {@code -Dseed}, {@code -Dshards=1}, and {@code -Dproduct=redis}, for which it only prints its figures.
 */
class ClusterFaultIT {

    private static final Duration NODE_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration GAP = Duration.ofMillis(10);
    private static final int SLOTS = 16384;
    private static final int MOVING_KEYS = 30;

    private final Product product = Product.chosen();
    private final long seed = TestOptions.seed();
    private final Path folder;
    private final Testbed testbed;
    private final History history = new History();
    private final FaultInjector faults;
    private final Map<String, Long> positions = new ConcurrentHashMap<>();
    private final List<Shard> shards = new ArrayList<>();
    private final List<String> movingKeys = new ArrayList<>();
    private final List<Duration> outages = new ArrayList<>();
    private long movingSlot;
    private int holder;

    /** What a round strikes. The rounds take these in turn. */
    private enum Plot {
        PRIMARY,
        RAFT_LEADER,
        SOURCE_OF_A_MOVE,
        REPLICA,
        TARGET_OF_A_MOVE,
        /** The primary is back before anybody has missed it. */
        RESTART,
        WHOLE_SHARD,
        /** {@code CLUSTER FAILOVER}. */
        SWITCH
    }

    ClusterFaultIT(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path folder) {
        this.folder = folder;
        testbed = new Testbed(folder);
        faults = new FaultInjector(testbed, history, seed);
    }

    @AfterEach
    void takeDown() throws IOException {
        testbed.close();
        history.write(folder.resolve("history.tsv"));
    }

    @Test
    void noAcknowledgedWriteIsLostAndNoTwoPrimariesAcknowledge() {
        form(Integer.getInteger("shards", 3));
        int rounds = Testbed.rounds(3);
        List<ListAppender> appenders = testbed.nodes().stream()
                .map(node -> new ListAppender(
                        testbed,
                        node,
                        history,
                        positions,
                        this::chooseKeys,
                        faults.random().nextLong()))
                .toList();
        ClientThreads clients = new ClientThreads(appenders, GAP);
        try (clients) {
            for (int round = 0; round < rounds; round++) {
                awaitWrites(history.now());
                play(Plot.values()[round % Plot.values().length]);
                awaitWhole();
            }
        } finally {
            appenders.forEach(ListAppender::disconnect);
        }

        AppendAudit audit = AppendAudit.of(history, positions, readLists());
        System.out.printf(
                "%s, %d rounds, seed %d: %s. With a node timeout of %d ms, writes resumed after: %s%n",
                product, rounds, seed, audit, NODE_TIMEOUT.toMillis(), History.summary(outages));
        if (product == Product.MORTISE) {
            assertThat(audit)
                    .as("seed %d; the logs and the history are in %s", seed, folder)
                    .isEqualTo(new AppendAudit(positions.size(), 0, 0, 0, 0));
        }
    }

    private void form(int count) {
        int size = count == 1 ? 3 : 2;
        for (int index = 0; index < count * size; index++) {
            ClusterNodes.addBehindProxies(
                    testbed,
                    "node" + index,
                    product,
                    "cluster-node-timeout " + NODE_TIMEOUT.toMillis(),
                    "cluster-require-full-coverage no",
                    "repl-diskless-sync-delay 0");
        }
        List<ProxiedNode> nodes = testbed.nodes();
        Testbed.start(nodes);
        for (int index = 0; index < count; index++) {
            int first = index * SLOTS / count;
            int last = (index + 1) * SLOTS / count - 1;
            List<ProxiedNode> members = nodes.subList(index * size, (index + 1) * size);
            ClusterNodes.require(members.get(0), "CLUSTER", "ADDSLOTSRANGE", first, last);
            shards.add(new Shard(members, ClusterNodes.tagIn(members.get(0), first, last, "fixed")));
        }
        String movingTag = ClusterNodes.tagIn(nodes.get(0), 0, SLOTS / count - 1, "moving");
        movingSlot = ClusterNodes.require(nodes.get(0), "CLUSTER", "KEYSLOT", movingTag)
                .integer();
        IntStream.range(0, MOVING_KEYS).forEach(number -> movingKeys.add(movingTag + number));
        nodes.stream()
                .skip(1)
                .forEach(node -> ClusterNodes.require(
                        node, "CLUSTER", "MEET", "127.0.0.1", nodes.get(0).publicPort()));
        for (Shard shard : shards) {
            String primary = ClusterNodes.id(shard.members().get(0));
            for (ProxiedNode replica : shard.members().subList(1, size)) {
                Await.until(
                        replica + " is a replica",
                        ClusterNodes.PATIENCE,
                        () -> !ClusterNodes.call(replica, "CLUSTER", "REPLICATE", primary)
                                .isError());
            }
        }
        awaitWhole();
    }

    private List<String> chooseKeys(Random random) {
        return Stream.concat(shards.stream().map(Shard::tag), Stream.of(movingKeys.get(random.nextInt(MOVING_KEYS))))
                .toList();
    }

    private void play(Plot plot) {
        history.note(plot.name());
        Shard shard = faults.pick(shards);
        switch (plot) {
            case PRIMARY -> strikeAndMend(shard.awaitPrimary());
            case RAFT_LEADER -> strikeAndMend(raftLeader().orElseGet(shard::awaitPrimary));
            case REPLICA -> strikeAndMend(faults.pick(shard.replicas()));
            case SOURCE_OF_A_MOVE -> duringAMove(mover -> mover.source);
            case TARGET_OF_A_MOVE -> duringAMove(mover -> mover.target);
            case RESTART -> restart(List.of(shard.awaitPrimary()));
            case WHOLE_SHARD -> restart(shard.members());
            case SWITCH -> switchTo(faults.pick(shard.replicas()));
        }
    }

    /**
     * The fault lasts until every shard writes again. A primary that is cut off may still acknowledge, if it is Redis's,
     * so only the others count.
     */
    private void strikeAndMend(ProxiedNode victim) {
        Duration struck = history.now();
        faults.inject(List.of(victim));
        Duration resumed = awaitWrites(history.now(), server -> !server.equals(victim.toString()));
        outages.add(resumed.minus(struck));
        history.note("RESUMED after " + resumed.minus(struck).toMillis() + " ms");
        faults.repair();
    }

    private void duringAMove(Function<RetryingSlotMover, Shard> side) {
        if (shards.size() == 1) {
            strikeAndMend(shards.get(0).awaitPrimary());
            return;
        }
        int next = (holder + 1) % shards.size();
        RetryingSlotMover mover = new RetryingSlotMover(movingSlot, shards.get(holder), shards.get(next));
        ProxiedNode victim = side.apply(mover).awaitPrimary();
        int before = 1 + faults.random().nextInt(MOVING_KEYS / 3);
        ClientThreads operator = new ClientThreads(List.<Runnable>of(mover::attempt), GAP.multipliedBy(10));
        try (operator) {
            Await.until(
                    "the move is under way",
                    ClusterNodes.PATIENCE,
                    () -> mover.keysMoved() >= before || mover.isDone());
            strikeAndMend(victim);
            Await.until("the move has ended", ClusterNodes.PATIENCE, mover::isDone);
        } catch (IllegalStateException e) {
            throw new IllegalStateException("The move's last error was " + mover.lastError() + "; see " + folder, e);
        }
        holder = next;
    }

    private void restart(List<ProxiedNode> victims) {
        faults.inject(FaultInjector.Fault.KILL, victims);
        faults.repair();
    }

    private void switchTo(ProxiedNode replica) {
        for (long attempts = 0; !ClusterNodes.isPrimary(replica); attempts++) {
            assertThat(attempts).as("the waits for %s to take over", replica).isLessThan(1000);
            if (attempts % 100 == 0) {
                ClusterNodes.call(replica, "CLUSTER", "FAILOVER");
            }
            Await.elapsed(GAP.multipliedBy(10));
        }
    }

    private Optional<ProxiedNode> raftLeader() {
        String leader = ClusterNodes.info(testbed.nodes().get(0), "raft_leader");
        return testbed.nodes().stream()
                .filter(node -> ClusterNodes.id(node).equals(leader))
                .findFirst();
    }

    private void awaitWrites(Duration after) {
        awaitWrites(after, server -> true);
    }

    /** Returns when the last of the shards acknowledged a write that began after the time. */
    private Duration awaitWrites(Duration after, Predicate<String> servers) {
        List<Duration> times = new ArrayList<>();
        for (Shard shard : shards) {
            Await.until(
                    shard.members() + " write; see " + folder,
                    ClusterNodes.PATIENCE,
                    () -> history.firstAcknowledged(
                                    after, it -> it.key().equals(shard.tag()) && servers.test(it.server()))
                            .map(first -> times.add(first.ended()))
                            .isPresent());
        }
        return Collections.max(times);
    }

    private void awaitWhole() {
        Await.until("every shard is whole; see " + folder, ClusterNodes.PATIENCE, () -> {
            Await.elapsed(GAP.multipliedBy(10));
            if (product == Product.REDIS) {
                shards.forEach(Shard::attachSlotlessPrimaries);
            }
            return shards.stream().allMatch(Shard::isWhole);
        });
    }

    private Map<String, List<String>> readLists() {
        Map<String, List<String>> lists = new HashMap<>();
        for (String key : Stream.concat(shards.stream().map(Shard::tag), movingKeys.stream())
                .toList()) {
            Await.until(
                    key + " is served",
                    ClusterNodes.PATIENCE,
                    () -> testbed.nodes().stream()
                            .map(node -> ClusterNodes.call(node, "LRANGE", key, 0, -1))
                            .filter(reply -> !reply.isError())
                            .findFirst()
                            .map(reply -> lists.computeIfAbsent(
                                    key,
                                    unused -> reply.leaves().stream()
                                            .map(ByteString::text)
                                            .toList()))
                            .isPresent());
        }
        return lists;
    }
}
