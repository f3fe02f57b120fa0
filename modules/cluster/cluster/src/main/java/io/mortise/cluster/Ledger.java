package io.mortise.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.cluster.topology.Change;
import io.mortise.cluster.topology.Codec;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.Refusal;
import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.SlotSet;
import io.mortise.cluster.topology.Topology;
import io.mortise.coordination.Machine;
import io.mortise.coordination.Member;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The topology, and the way to change it. A lone node changes it by itself and keeps it in its {@link NodeFile}; once it
 * is in a group, changes go through Raft.
 */
final class Ledger implements Machine {

    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);

    private final Path path;
    private final String id;
    private final Runnable onChange;

    /** Keeps local changes out while a group is founded on the state. Raft's own threads never take it. */
    private final Object alone = new Object();

    private volatile NodeFile file;
    private volatile Topology topology;

    /** Whether the topology is a group's. */
    private volatile boolean shared;

    private volatile boolean astray;

    Ledger(Path path, NodeFile file, Node self, Runnable onChange) {
        this.path = path;
        this.id = file.id();
        this.file = file;
        this.onChange = onChange;
        this.topology = Topology.of(self, file.epoch(), file.slots());
    }

    Topology topology() {
        return topology;
    }

    NodeFile file() {
        return file;
    }

    /** Whether it has met an entry that it cannot read, so that its topology stays behind the others'. */
    boolean isAstray() {
        return astray;
    }

    boolean isShared() {
        return shared;
    }

    /** Completes once the change is applied here. It fails with a {@link Refusal}, or if its fate is unknown. */
    CompletableFuture<Void> propose(Member member, Change change) {
        synchronized (alone) {
            if (member.group() == null) {
                try {
                    applyAlone(change);
                    return CompletableFuture.completedFuture(null);
                } catch (IOException | Refusal e) {
                    return CompletableFuture.failedFuture(e);
                }
            }
        }
        return member.propose(Codec.encode(Change.class, change)).thenAccept(answer -> {
            if (answer.length > 0) {
                throw new Refusal(new String(answer, UTF_8));
            }
        });
    }

    void found(Member member) throws IOException {
        synchronized (alone) {
            member.found();
            shared = true;
        }
        onChange.run();
    }

    /** Notes that the group knows this node, so that it is never taken for a newcomer again. */
    synchronized void markJoined() throws IOException {
        save(new NodeFile(id, file.shard(), true, 0, SlotSet.NONE));
    }

    synchronized void markAlone() throws IOException {
        save(new NodeFile(id, file.shard(), false, 0, SlotSet.NONE));
    }

    synchronized void saveAgain() throws IOException {
        save(file);
    }

    @Override
    public synchronized byte[] apply(byte[] command) {
        // An unreadable change must not pass for a refused one, which would be skipped for good.
        Change change = read(Change.class, command);
        try {
            topology = topology.after(change);
            onChange.run();
            return new byte[0];
        } catch (Refusal e) {
            return e.error().getBytes(UTF_8);
        }
    }

    @Override
    public byte[] snapshot() {
        return Codec.encode(Topology.class, topology);
    }

    @Override
    public synchronized void restore(byte[] snapshot) {
        topology = read(Topology.class, snapshot);
        shared = true;
        onChange.run();
    }

    private <T> T read(Class<T> type, byte[] bytes) {
        try {
            return Codec.decode(type, bytes);
        } catch (Refusal e) {
            if (!astray) {
                LOG.error("{}. This node serves nothing until it is upgraded", e.error());
            }
            astray = true;
            throw e;
        }
    }

    private synchronized void applyAlone(Change change) throws IOException {
        if (shared) {
            throw new Refusal("TRYAGAIN This node is joining or leaving a cluster");
        }
        Topology next = topology.after(change);
        Shard shard = next.shardOf(next.node(id));
        save(new NodeFile(id, shard.id(), false, shard.epoch(), shard.slots()));
        topology = next;
        onChange.run();
    }

    private void save(NodeFile next) throws IOException {
        next.write(path);
        file = next;
    }
}
