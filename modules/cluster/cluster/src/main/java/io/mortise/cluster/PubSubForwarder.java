package io.mortise.cluster;

import io.mortise.api.bytes.Bytes;
import io.mortise.cluster.topology.Node;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.SystemSession;
import io.mortise.spi.session.Worker;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Forwards published messages: {@code PUBLISH} to every node, {@code SPUBLISH} within the shard. A worker publishes the
 * received messages on this node, and takes the gate once for each batch.
 */
final class PubSubForwarder {

    private static final Logger LOG = LoggerFactory.getLogger(PubSubForwarder.class);
    private static final long MESSAGE_OVERHEAD = 128;

    private final SystemServer server;
    private final SlotTable table;
    private final ClusterBus bus;
    private final NodeTasks tasks;
    private final long limit = Runtime.getRuntime().maxMemory() / 16;

    // Guarded by this.
    private List<List<Bytes>> waiting = new ArrayList<>();
    private long waitingBytes;
    private boolean delivering;

    PubSubForwarder(SystemServer server, SlotTable table, ClusterBus bus, NodeTasks tasks) {
        this.server = server;
        this.table = table;
        this.bus = bus;
        this.tasks = tasks;
    }

    /**
     * Forwards a client's message. A session without an address is the worker, whose messages came from other nodes.
     */
    void send(SystemSession session, boolean sharded, Bytes channel, Bytes payload) {
        ClusterView view = table.view();
        if (view.topology().nodes().size() > 1 && !session.remoteAddress().isEmpty()) {
            List<Node> audience = view.topology().nodes().values().stream()
                    .filter(other -> !other.equals(view.me()))
                    .filter(other -> !sharded || other.shard().equals(view.me().shard()))
                    .toList();
            bus.tell(audience, new ClusterMessage.Publish(sharded, channel.toArray(), payload.toArray()));
        }
    }

    synchronized void receive(ClusterMessage.Publish message) {
        if (waitingBytes > limit) {
            return;
        }
        waiting.add(List.of(
                Bytes.of(message.sharded() ? "SPUBLISH" : "PUBLISH"),
                Bytes.wrap(message.channel()),
                Bytes.wrap(message.payload())));
        waitingBytes += MESSAGE_OVERHEAD + message.channel().length + message.payload().length;
        if (waitingBytes > limit) {
            LOG.warn("Other nodes publish faster than this one delivers; it drops messages until it has caught up");
        }
        if (!delivering) {
            delivering = true;
            tasks.execute(this::deliver);
        }
    }

    private void deliver() {
        try (Worker worker = server.worker(Worker.Purpose.NEW_WRITES)) {
            for (List<List<Bytes>> batch = next(); !batch.isEmpty(); batch = next()) {
                List<List<Bytes>> requests = batch;
                worker.exclusively(() -> requests.forEach(worker::run));
            }
        }
    }

    private synchronized List<List<Bytes>> next() {
        List<List<Bytes>> batch = waiting;
        waiting = new ArrayList<>();
        waitingBytes = 0;
        delivering = !batch.isEmpty();
        return batch;
    }
}
