package io.mortise.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.cluster.topology.ClusterException;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.RecordCodec;
import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.SlotSet;
import io.mortise.cluster.topology.Topology;
import io.mortise.cluster.topology.TopologyChange;
import io.mortise.coordination.Machine;
import io.mortise.coordination.Member;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds the committed topology, and applies changes to it. A node that is alone applies its changes directly and saves
 * them in its {@link NodeFile}. Once the node is in a Raft group, every change goes through the log.
 */
final class TopologyStore implements Machine {

    private static final Logger LOG = LoggerFactory.getLogger(TopologyStore.class);

    private final Path path;
    private final String id;
    private final Runnable onChange;

    /** Blocks local changes while a Raft group is founded on the current state. Raft's threads never take this lock. */
    private final Object foundingLock = new Object();

    private volatile NodeFile file;
    private volatile Topology topology;

    /** Whether the topology belongs to a Raft group. */
    private volatile boolean shared;

    private volatile boolean unreadableEntry;

    TopologyStore(Path path, NodeFile file, Node self, Runnable onChange) {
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

    /** Whether the log has an entry that this version cannot read. The topology is then out of date for good. */
    boolean hasUnreadableEntry() {
        return unreadableEntry;
    }

    boolean isShared() {
        return shared;
    }

    /** Completes once the change is applied here. Fails if the change is refused, or if its outcome is unknown. */
    CompletableFuture<Void> propose(Member member, TopologyChange change) {
        synchronized (foundingLock) {
            if (member.group() == null) {
                try {
                    applyAlone(change);
                    return CompletableFuture.completedFuture(null);
                } catch (IOException | ClusterException e) {
                    return CompletableFuture.failedFuture(e);
                }
            }
        }
        return member.propose(RecordCodec.encode(TopologyChange.class, change)).thenAccept(answer -> {
            if (answer.length > 0) {
                throw new ClusterException(new String(answer, UTF_8));
            }
        });
    }

    void found(Member member) throws IOException {
        synchronized (foundingLock) {
            member.found();
            shared = true;
        }
        onChange.run();
    }

    /** Records that the group knows this node, so that the node never joins as a new one again. */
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
        TopologyChange change = read(TopologyChange.class, command);
        try {
            topology = topology.after(change);
            onChange.run();
            return new byte[0];
        } catch (ClusterException e) {
            return e.error().getBytes(UTF_8);
        }
    }

    @Override
    public byte[] snapshot() {
        return RecordCodec.encode(Topology.class, topology);
    }

    @Override
    public synchronized void restore(byte[] snapshot) {
        topology = read(Topology.class, snapshot);
        shared = true;
        onChange.run();
    }

    private <T> T read(Class<T> type, byte[] bytes) {
        try {
            return RecordCodec.decode(type, bytes);
        } catch (ClusterException e) {
            if (!unreadableEntry) {
                LOG.error("{}. This node serves nothing until it is upgraded", e.error());
            }
            unreadableEntry = true;
            throw e;
        }
    }

    private synchronized void applyAlone(TopologyChange change) throws IOException {
        if (shared) {
            throw new ClusterException("TRYAGAIN This node is joining or leaving a cluster");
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
