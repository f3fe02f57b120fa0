package io.mortise.distribution.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.distribution.fault.ClientThreads;
import io.mortise.distribution.fault.Connections;
import io.mortise.distribution.fault.FaultInjector;
import io.mortise.distribution.fault.History;
import io.mortise.distribution.fault.Product;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.ReadAudit;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import io.mortise.testkit.TestOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * Kills, pauses, partitions and replaces the nodes of a cluster while clients write to and read from every one of them. It
 * takes {@code -Drounds}, {@code -Dseed}, {@code -Dshards}, {@code -Dcopies}, {@code -Dzones=false}, and
 * {@code -Dproduct=redis}, for which it only prints its figures.
 */
@Tag("slow")
class ClusterFaultIT {

    private static final Duration NODE_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration GAP = Duration.ofMillis(10);
    private static final int SLOTS = 16384;
    private static final int MOVING_KEYS = 30;
    private static final int ZONES = 3;

    private Product product = Product.chosen();
    private final long seed = TestOptions.seed();
    private final Path folder;
    private final Testbed testbed;
    private final History history = new History();
    private final FaultInjector faults;
    private final Map<String, Long> positions = new ConcurrentHashMap<>();
    private final List<Shard> shards = new ArrayList<>();
    private final List<String> movingKeys = new ArrayList<>();
    private final List<Duration> outages = new ArrayList<>();
    private final List<Duration> gapsAtStops = new ArrayList<>();
    private final Map<ProxiedNode, Integer> zones = new HashMap<>();

    /** Nodes that get only reads. A write that is held back would hold up the reads too, and so hide a stale one. */
    private final Set<ProxiedNode> onlyRead = ConcurrentHashMap.newKeySet();

    private int zoneLossesNotSurvived;
    private long movingSlot;
    private int holder;

    /** What a round strikes. The rounds take these in turn. */
    private enum Plot {
        PRIMARY,
        RAFT_LEADER,
        SOURCE_OF_A_MOVE,
        /** One copy of two shards, or with {@code -Dcopies=3} of all. */
        ZONE,
        REPLICA,
        TARGET_OF_A_MOVE,
        /** The primary is back before anybody has missed it. */
        RESTART,
        WHOLE_SHARD,
        /** {@code CLUSTER FAILOVER}. */
        SWITCH,
        /** Each node of a shard in turn gets SIGTERM, and an empty one at a new address takes its place. */
        REPLACEMENT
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
    void noAcknowledgedWriteIsLostAndNoReadIsStale() {
        int rounds = Testbed.rounds(4);
        form();
        underLoad(() -> {
            for (int round = 0; round < rounds; round++) {
                awaitWrites(history.now());
                play(Plot.values()[round % Plot.values().length]);
                awaitWhole();
            }
        });
        judge(rounds + " rounds");
    }

    /** Each node is restarted on its folder. Halfway, a fault strikes the mixed cluster. */
    @Test
    @EnabledIfSystemProperty(named = "released.home", matches = ".+")
    void aReleasedClusterUpgradesOneNodeAtATime() {
        product = Product.RELEASED;
        form();
        List<ProxiedNode> nodes = new ArrayList<>(nodes());
        Collections.shuffle(nodes, faults.random());
        underLoad(() -> {
            for (ProxiedNode node : nodes) {
                awaitWrites(history.now());
                node.terminate();
                node.upgrade().start();
                Await.until(node + " is ready", ClusterNodes.PATIENCE, node::isReady);
                if (nodes.indexOf(node) == nodes.size() / 2 - 1) {
                    awaitWhole();
                    play(Plot.RAFT_LEADER);
                    awaitWhole();
                    nodes.subList(0, nodes.size() / 2).forEach(this::restartGently);
                }
            }
            awaitWhole();
            play(Plot.PRIMARY);
            awaitWhole();
        });
        judge("an upgrade");
    }

    private void underLoad(Runnable scenario) {
        List<ListAppender> appenders = new ArrayList<>();
        List<Runnable> steps = new ArrayList<>();
        List<Connections> readers = new ArrayList<>();
        for (Shard shard : shards) {
            for (int index = 0; index < shard.members().size(); index++) {
                int place = index;
                Supplier<Optional<ProxiedNode>> target =
                        () -> Optional.of(shard.members().get(place)).filter(node -> !onlyRead.contains(node));
                appenders.add(new ListAppender(
                        testbed,
                        target,
                        history,
                        positions,
                        this::chooseKeys,
                        faults.random().nextLong()));
                Connections reader = new Connections(node -> node.connect(NODE_TIMEOUT.multipliedBy(7)));
                readers.add(reader);
                steps.add(() -> read(reader, shard.members().get(place), shard.tag()));
            }
        }
        steps.addAll(appenders);
        try (ClientThreads unused = new ClientThreads(steps, GAP.multipliedBy(2))) {
            scenario.run();
        } finally {
            appenders.forEach(ListAppender::disconnect);
            readers.forEach(Connections::close);
        }
    }

    private void read(Connections reader, ProxiedNode node, String key) {
        try {
            ReadAudit.read(history, node, key, requests -> reader.pipeline(node, requests));
        } catch (UncheckedIOException noAnswer) {
            // That is no stale read.
        }
    }

    private void judge(String scenario) {
        Map<String, List<String>> lists = readLists();
        AppendAudit writes = AppendAudit.of(history, positions, lists);
        ReadAudit reads = ReadAudit.of(
                history, lists.values().stream().flatMap(List::stream).collect(Collectors.toSet()));
        System.out.printf(
                "%s, %s, seed %d: %s, %s. With a node timeout of %d ms, writes resumed after: %s. After SIGTERM: %s. Losses of a zone not survived: %d%n",
                product,
                scenario,
                seed,
                writes,
                reads,
                NODE_TIMEOUT.toMillis(),
                History.summary(outages),
                History.summary(gapsAtStops),
                zoneLossesNotSurvived);
        if (product != Product.REDIS) {
            String replay = "seed " + seed + "; the logs and the history are in " + folder;
            assertThat(writes).as(replay).isEqualTo(new AppendAudit(positions.size(), 0, 0, 0, 0));
            assertThat(reads).as(replay).matches(ReadAudit::isClean);
        }
    }

    /** The first copy of each shard is in another zone, and the nodes join zone by zone. */
    private void form() {
        int count = Integer.getInteger("shards", 3);
        int size = Integer.getInteger("copies", count == 1 ? 3 : 2);
        List<ProxiedNode> nodes = IntStream.range(0, count * size)
                .mapToObj(index -> addNode((index / size + index % size) % ZONES))
                .toList();
        Testbed.start(nodes);
        for (int index = 0; index < count; index++) {
            int first = index * SLOTS / count;
            int last = (index + 1) * SLOTS / count - 1;
            List<ProxiedNode> members = new CopyOnWriteArrayList<>(nodes.subList(index * size, (index + 1) * size));
            ClusterNodes.require(members.get(0), "CLUSTER", "ADDSLOTSRANGE", first, last);
            shards.add(new Shard(members, ClusterNodes.tagIn(members.get(0), first, last, "fixed")));
        }
        String movingTag = ClusterNodes.tagIn(nodes.get(0), 0, SLOTS / count - 1, "moving");
        movingSlot = ClusterNodes.require(nodes.get(0), "CLUSTER", "KEYSLOT", movingTag)
                .integer();
        IntStream.range(0, MOVING_KEYS).forEach(number -> movingKeys.add(movingTag + number));

        nodes.stream().skip(1).sorted(Comparator.comparing(zones::get)).forEach(node -> meet(node, nodes.get(0)));
        for (Shard shard : shards) {
            shard.members()
                    .subList(1, size)
                    .forEach(replica -> replicate(replica, shard.members().get(0)));
        }
        awaitWhole();
    }

    private ProxiedNode addNode(int zone) {
        ProxiedNode node = ClusterNodes.addBehindProxies(
                testbed,
                "node" + zones.size(),
                product,
                "cluster-node-timeout " + NODE_TIMEOUT.toMillis(),
                "cluster-require-full-coverage no",
                "repl-diskless-sync-delay 0",
                knowsZones() ? "availability-zone zone" + zone : "");
        zones.put(node, zone);
        return node;
    }

    private boolean knowsZones() {
        return product == Product.MORTISE && !System.getProperty("zones", "").equals("false");
    }

    private List<ProxiedNode> nodes() {
        return shards.stream().flatMap(shard -> shard.members().stream()).toList();
    }

    private static void meet(ProxiedNode node, ProxiedNode other) {
        ClusterNodes.require(node, "CLUSTER", "MEET", "127.0.0.1", other.publicPort());
    }

    private static void replicate(ProxiedNode replica, ProxiedNode primary) {
        String id = ClusterNodes.id(primary);
        Await.until(
                replica + " is a replica",
                ClusterNodes.PATIENCE,
                () -> !ClusterNodes.call(replica, "CLUSTER", "REPLICATE", id).isError());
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
            case ZONE -> loseZone(faults.random().nextInt(ZONES));
            case REPLACEMENT -> List.copyOf(shard.members()).forEach(old -> replace(shard, old));
        }
    }

    /**
     * The fault lasts until every shard writes again. A primary that is cut off may still acknowledge, if it is Redis's,
     * so only the others count.
     */
    private void strikeAndMend(ProxiedNode... victims) {
        Set<String> names = Stream.of(victims).map(ProxiedNode::toString).collect(Collectors.toSet());
        if (faults.random().nextBoolean()) {
            onlyRead.addAll(List.of(victims));
            Await.elapsed(GAP.multipliedBy(10));
        }
        Duration struck = history.now();
        faults.inject(List.of(victims));
        Duration resumed = awaitWrites(history.now(), server -> !names.contains(server));
        outages.add(resumed.minus(struck));
        history.note("RESUMED after " + resumed.minus(struck).toMillis() + " ms");
        faults.repair();
        onlyRead.clear();
    }

    /** Where the primaries vote, the loss of most of them need not be survived. The test then waits three node timeouts. */
    private void loseZone(int zone) {
        List<ProxiedNode> victims =
                nodes().stream().filter(node -> zones.get(node) == zone).toList();
        long primaries = shards.stream()
                .map(Shard::awaitPrimary)
                .filter(victims::contains)
                .count();
        if (knowsZones() || 2 * primaries < shards.size() || shards.size() == 1) {
            strikeAndMend(victims.toArray(ProxiedNode[]::new));
            return;
        }
        faults.inject(victims);
        Await.elapsed(NODE_TIMEOUT.multipliedBy(2));
        Duration late = history.now();
        Await.elapsed(NODE_TIMEOUT);
        boolean survived = shards.stream()
                .allMatch(shard -> history.firstAcknowledged(
                                late, write -> write.key().equals(shard.tag()))
                        .isPresent());
        zoneLossesNotSurvived += survived ? 0 : 1;
        faults.repair();
    }

    /** The steps of docs/rollouts.md. The next begins as soon as the new node is ready. */
    private void replace(Shard shard, ProxiedNode old) {
        String id = ClusterNodes.id(old);
        stop(old);
        ProxiedNode fresh = addNode(zones.get(old)).start();
        shard.members().set(shard.members().indexOf(old), fresh);
        List<ProxiedNode> others =
                nodes().stream().filter(node -> !node.equals(fresh)).toList();
        others.forEach(node -> ClusterNodes.call(node, "CLUSTER", "FORGET", id));
        meet(fresh, others.get(0));
        replicate(
                fresh,
                new Shard(shard.members().stream().filter(others::contains).toList(), shard.tag()).awaitPrimary());
        Await.until(
                fresh + " is ready", ClusterNodes.PATIENCE, product == Product.REDIS ? shard::isWhole : fresh::isReady);
    }

    private void restartGently(ProxiedNode node) {
        stop(node);
        node.start();
        Await.until(node + " is ready", ClusterNodes.PATIENCE, node::isReady);
    }

    private void stop(ProxiedNode node) {
        history.note("SIGTERM " + node);
        Duration signalled = history.now();
        node.terminate();
        awaitWrites(history.now());
        gapsAtStops.add(Collections.max(shards.stream()
                .map(shard -> history.longestGap(signalled, shard.tag()))
                .toList()));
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
        String leader = ClusterNodes.info(nodes().get(0), "raft_leader");
        return nodes().stream()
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
                if (!nodes().stream().allMatch(this::knowsEveryReplica)) {
                    return false;
                }
            }
            return shards.stream().allMatch(Shard::isWhole) && nodes().stream().allMatch(ProxiedNode::isReady);
        });
    }

    /** A primary of Redis votes only for a replica that it has heard of. */
    private boolean knowsEveryReplica(ProxiedNode node) {
        return ClusterNodes.require(node, "CLUSTER", "NODES")
                        .text()
                        .lines()
                        .filter(line -> line.matches(".*[ ,]slave .*"))
                        .count()
                == nodes().size() - shards.size();
    }

    private Map<String, List<String>> readLists() {
        Map<String, List<String>> lists = new HashMap<>();
        for (String key : Stream.concat(shards.stream().map(Shard::tag), movingKeys.stream())
                .toList()) {
            Await.until(
                    key + " is served",
                    ClusterNodes.PATIENCE,
                    () -> nodes().stream()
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
