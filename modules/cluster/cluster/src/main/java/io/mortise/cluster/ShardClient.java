package io.mortise.cluster;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.net.Shards;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.Shard;
import io.mortise.cluster.topology.Topology;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Sends the requests of bundles to the client ports of other nodes. They do not go over the bus, where a large reply would delay
 * the heartbeats. A node also holds a client's reply until its replicas have what the reply shows, so these replies get the
 * same guarantee. There is no thread or connection until a bundle sends a request.
 */
final class ShardClient implements Shards {

    private static final int CONNECTIONS_PER_NODE = 16;
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
    private static final Duration IDLE_THREAD_TIME = Duration.ofMinutes(1);

    private final ClusterSettings settings;
    private final SlotTable table;
    private final NodeConnector connector;
    private final Map<String, Pool> pools = new HashMap<>();
    private boolean stopped;

    ShardClient(ClusterSettings settings, SlotTable table, NodeConnector connector) {
        this.settings = settings;
        this.table = table;
        this.connector = connector;
    }

    @Override
    public Map<String, BitSet> primaries() {
        SlotTable.Plan plan = table.current();
        if (!plan.up()) {
            throw new CommandException(SlotRouter.DOWN);
        }
        Topology topology = plan.view().topology();
        Map<String, BitSet> primaries = new HashMap<>();
        for (Shard shard : topology.shards().values()) {
            if (!shard.slots().isEmpty() || !topology.primaryOf(shard).failed()) {
                primaries.put(shard.primary(), shard.slots().toBits());
            }
        }
        return primaries;
    }

    @Override
    public BitSet servedSlots() {
        return BitSet.valueOf(table.current().served());
    }

    @Override
    public CompletableFuture<List<Bytes>> send(String node, List<Bytes> request) {
        return submit(node, Request.of(request.stream().map(Bytes::toArray).toArray()));
    }

    synchronized void stop() {
        stopped = true;
        pools.values().forEach(Pool::close);
    }

    private synchronized CompletableFuture<List<Bytes>> submit(String node, Request request) {
        if (stopped) {
            return CompletableFuture.failedFuture(new CommandException("ERR The node is stopping"));
        }
        if (!pools.containsKey(node)) {
            pools.values().removeIf(Pool::closeIfForgotten);
        }
        return pools.computeIfAbsent(node, Pool::new).submit(request);
    }

    /** The connections to one node. Each request in progress has a thread and a connection to itself. */
    private final class Pool {
        private final String id;
        private final Deque<RespClient> idle = new ConcurrentLinkedDeque<>();
        private final ThreadPoolExecutor threads = new ThreadPoolExecutor(
                CONNECTIONS_PER_NODE,
                CONNECTIONS_PER_NODE,
                IDLE_THREAD_TIME.toMillis(),
                TimeUnit.MILLISECONDS,
                new LinkedBlockingQueue<>(),
                ClusterThreads.named("request"));

        Pool(String id) {
            this.id = id;
            threads.allowCoreThreadTimeOut(true);
        }

        CompletableFuture<List<Bytes>> submit(Request request) {
            CompletableFuture<List<Bytes>> result = new CompletableFuture<>();
            threads.execute(() -> {
                try {
                    if (!result.isDone()) {
                        result.complete(contentOf(exchange(request, result::isDone)));
                    }
                } catch (IOException | UncheckedIOException e) {
                    result.completeExceptionally(unreachable(String.valueOf(e.getMessage())));
                } catch (OutOfMemoryError e) {
                    result.completeExceptionally(
                            new CommandException("OOM the Java heap has no room for the reply of node " + id));
                } catch (RuntimeException e) {
                    result.completeExceptionally(e);
                }
            });
            return result;
        }

        boolean closeIfForgotten() {
            boolean isForgotten = !table.view().topology().nodes().containsKey(id);
            if (isForgotten) {
                close();
            }
            return isForgotten;
        }

        /** The requests that are queued still run, so that each fails. */
        void close() {
            threads.shutdown();
            closeIdle();
        }

        private Reply exchange(Request request, BooleanSupplier isGivenUp) throws IOException {
            Node node = liveNode();
            RespClient reused = idle.pollFirst();
            if (reused != null) {
                try {
                    return exchange(reused, request, isGivenUp);
                } catch (UncheckedIOException e) {
                    if (e.getCause() instanceof SocketTimeoutException) {
                        throw e;
                    }
                    closeIdle(); // The node has restarted, or closes idle connections.
                }
            }
            return exchange(connector.connect(node, Duration.ofMillis(settings.nodeTimeout.get())), request, isGivenUp);
        }

        private Reply exchange(RespClient client, Request request, BooleanSupplier isGivenUp) {
            boolean isReusable = false;
            try {
                client.send(request);
                Optional<Reply> reply = client.poll(POLL_INTERVAL);
                for (; reply.isEmpty(); reply = client.poll(POLL_INTERVAL)) {
                    Node unused = liveNode();
                    if (isGivenUp.getAsBoolean()) {
                        throw unreachable("it has not answered in time");
                    }
                }
                if (reply.get().isError() && reply.get().text().startsWith("NOAUTH")) {
                    throw unreachable("it refuses the login; check masteruser and masterauth");
                }
                isReusable = true;
                return reply.get();
            } finally {
                if (!isReusable) {
                    client.close();
                } else if (idle.offerFirst(client) && threads.isShutdown()) {
                    closeIdle();
                }
            }
        }

        private Node liveNode() {
            Node node = table.view().topology().nodes().get(id);
            if (node == null || node.failed() || !table.isUp() || threads.isShutdown()) {
                throw unreachable(node == null || node.failed() ? "it has failed or left" : "the cluster is down");
            }
            return node;
        }

        private void closeIdle() {
            for (RespClient client = idle.pollFirst(); client != null; client = idle.pollFirst()) {
                client.close();
            }
        }

        private CommandException unreachable(String reason) {
            return new CommandException("CLUSTERDOWN Cannot ask node " + id + ": " + reason);
        }
    }

    private static List<Bytes> contentOf(Reply reply) {
        if (reply.isError()) {
            throw new CommandException(Bytes.wrap(reply.bytes().toArray()));
        }
        return reply.leaves().stream().map(leaf -> Bytes.wrap(leaf.toArray())).toList();
    }
}
