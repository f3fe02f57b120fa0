package io.mortise.distribution.replication;

import static io.mortise.distribution.replication.ReplicationChecks.ask;
import static io.mortise.distribution.replication.ReplicationChecks.await;
import static io.mortise.distribution.replication.ReplicationChecks.awaitCaughtUp;
import static io.mortise.distribution.replication.ReplicationChecks.follow;
import static io.mortise.distribution.replication.ReplicationChecks.statistic;
import static io.mortise.distribution.replication.ReplicationChecks.text;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.distribution.rdb.DataSummary;
import io.mortise.testkit.Engine;
import io.mortise.testkit.NeedsPeer;
import io.mortise.testkit.Peer;
import io.mortise.testkit.ServerProcess;
import io.mortise.testkit.TestOptions;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Sends random writes of every kind while links are cut and servers are killed and promoted, and compares all the data
 * whenever the offsets match. The primary is in turn Mortise on the heap, a real server, and Mortise on the other
 * engines. The writes are those that the real server knows.
 */
@NeedsPeer
final class ChaosIT {

    private static final int ROUNDS = Integer.getInteger("rounds", 3);
    private static final int COMMANDS_PER_BURST = 400;

    private final long seed = TestOptions.seed();
    private final Random random = new Random(seed);

    private final List<Node> nodes = new ArrayList<>();
    private final List<String> story = new ArrayList<>();

    @TempDir
    Path root;

    private RandomWrites writes = new RandomWrites(seed);
    private boolean comparesDigests = true;

    @AfterEach
    void stop() {
        nodes.forEach(node -> node.process.close());
    }

    @ParameterizedTest
    @EnumSource(names = {"REDIS_7_4", "REDIS_8_8", "VALKEY_9_1"})
    void replicasEndWithThePrimarysData(Peer peer) {
        writes = new RandomWrites(seed, peer);
        comparesDigests = peer == Peer.REDIS_7_4; // The newer servers digest a field's expiry time in other ways.
        nodes.add(new Node("heap", flags -> ReplicationChecks.mortise(Engine.HEAP, flags)));
        nodes.add(new Node("peer", flags -> ReplicationChecks.peer(peer, flags)));
        nodes.add(new Node(
                "disk",
                flags -> ReplicationChecks.mortise(Engine.MAPDB, flags),
                "--storage-engine-db",
                1,
                "chronicle"));
        try {
            for (int round = 0; round < ROUNDS; round++) {
                play(nodes.get(round % nodes.size()));
            }
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("With -Dseed=" + seed + ", after " + story, e);
        }
    }

    private void play(Node primary) {
        story.add("promote " + primary.name);
        ask(primary.process, "REPLICAOF", "NO", "ONE");
        List<Node> replicas = new ArrayList<>(nodes);
        replicas.remove(primary);
        Collections.shuffle(replicas, random);
        boolean chained = random.nextBoolean();
        link(primary, replicas, chained);
        write(primary);
        verify(primary, replicas);

        for (Node node : nodes) {
            ask(node.process, "CONFIG", "SET", "repl-backlog-size", random.nextBoolean() ? "16kb" : "10mb");
            story.add("cut " + node.name);
            ask(node.process, "CLIENT", "KILL", "TYPE", node.equals(primary) ? "replica" : "master");
            write(primary);
        }
        verify(primary, replicas);

        evict(primary);
        write(primary);
        Node victim = nodes.get(random.nextInt(nodes.size()));
        victim.restart(random.nextInt(3) == 0);
        if (!victim.equals(primary)) {
            link(primary, replicas, chained);
            write(primary);
            verify(primary, replicas);
        }
        write(primary); // The next primary is promoted without having caught up.
    }

    private void link(Node primary, List<Node> replicas, boolean chained) {
        story.add(chained ? "chain through " + replicas.get(0).name : "star");
        follow(replicas.get(0).process, primary.process);
        follow(replicas.get(1).process, (chained ? replicas.get(0) : primary).process);
    }

    private void write(Node primary) {
        writes.send(primary.process, COMMANDS_PER_BURST);
    }

    private void evict(Node primary) {
        ServerProcess server = primary.process;
        long before = statistic(server, "evicted_keys");
        ask(
                server,
                "CONFIG",
                "SET",
                "maxmemory-policy",
                "allkeys-random",
                "maxmemory",
                server.info("memory", "used_memory"));
        await("keys are evicted", () -> {
            text(server, "SET filler:" + System.nanoTime() + " \"x\"*20000");
            return statistic(server, "evicted_keys") > before;
        });
        ask(server, "CONFIG", "SET", "maxmemory", 0);
    }

    private void verify(Node primary, List<Node> replicas) {
        RandomWrites.settle(primary.process);
        DataSummary expected = DataSummary.of(primary.process);
        for (Node replica : replicas) {
            story.add("compare " + replica.name);
            awaitCaughtUp(replica.process, primary.process);
            if (comparesDigests) {
                expected.assertHeldBy(replica.process);
            } else {
                expected.assertSameDetails(DataSummary.of(replica.process));
            }
        }
    }

    /** A server that keeps its folder over a restart. */
    private final class Node {

        final String name;
        ServerProcess process;

        private final Supplier<ServerProcess> starter;

        Node(String name, Function<Object[], ServerProcess> program, Object... more) {
            Path folder = root.resolve(name);
            assertThat(folder.toFile().mkdir()).isTrue();
            Stream<Object> flags = Stream.of("--dir", folder, "--appendonly", "yes", "--appendfsync", "no");
            Object[] all = Stream.concat(flags, Stream.of(more)).toArray();
            this.name = name;
            this.starter = () -> program.apply(all);
            this.process = starter.get();
        }

        void restart(boolean cleanly) {
            story.add((cleanly ? "stop " : "kill ") + name);
            if (cleanly) {
                process.terminate();
            }
            process.close();
            process = starter.get();
        }
    }
}
