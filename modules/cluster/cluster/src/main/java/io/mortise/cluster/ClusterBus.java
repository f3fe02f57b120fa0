package io.mortise.cluster;

import static java.util.Objects.requireNonNullElse;

import io.mortise.cluster.topology.ClusterException;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.RecordCodec;
import io.mortise.coordination.Address;
import io.mortise.coordination.Member;
import io.mortise.coordination.Peer;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Sends typed messages between nodes. A node handles one sender's messages in order. A request that may block is
 * therefore sent with {@link #call} and runs on a thread of its own, so that it delays no heartbeat.
 */
final class ClusterBus {

    private final Member member;
    private final AtomicLong numbers =
            new AtomicLong(ThreadLocalRandom.current().nextLong());
    private final Map<Long, CompletableFuture<ClusterMessage>> pendingCalls = new ConcurrentHashMap<>();

    ClusterBus(Member member) {
        this.member = member;
    }

    /**
     * Waits for the future. A failure is thrown as a {@link ClusterException}: the cause itself if it is one, or else a
     * new one whose message starts with {@code error}.
     */
    static <T> T await(CompletableFuture<T> future, Duration limit, String error) {
        try {
            return future.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof ClusterException refusal
                    ? refusal
                    : new ClusterException(
                            error + ": " + requireNonNullElse(e.getCause(), e).getMessage());
        } catch (TimeoutException e) {
            throw new ClusterException(error + ": no answer within " + limit.toMillis() + " ms");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ClusterException(error + ": the node is stopping");
        }
    }

    /** Sends a request that the other node answers without blocking. */
    CompletableFuture<ClusterMessage> ask(Address address, ClusterMessage question) {
        return member.ask(address, encode(question)).thenApply(answer -> accepted(decode(answer)));
    }

    void tell(List<Node> nodes, ClusterMessage message) {
        if (!nodes.isEmpty()) {
            byte[] encoded = encode(message);
            nodes.forEach(node -> member.tell(addressOf(node), encoded));
        }
    }

    /** Runs the request on that node, and waits for the result. The request may still run after this method throws. */
    long call(Node node, ClusterMessage request, Duration limit) {
        long number = numbers.incrementAndGet();
        CompletableFuture<ClusterMessage> result = new CompletableFuture<>();
        pendingCalls.put(number, result);
        try {
            CompletableFuture<ClusterMessage> answer = ask(addressOf(node), new ClusterMessage.Errand(number, request))
                    .thenCompose(receipt -> result);
            return ((ClusterMessage.Done) accepted(await(answer, limit, "TRYAGAIN Cannot reach node " + node))).value();
        } finally {
            pendingCalls.remove(number);
        }
    }

    void sendResult(Peer asker, long number, ClusterMessage answer) {
        member.tell(asker.address(), encode(new ClusterMessage.Result(number, answer)));
    }

    void complete(ClusterMessage.Result result) {
        CompletableFuture<ClusterMessage> waiting = pendingCalls.get(result.number());
        if (waiting != null) {
            waiting.complete(result.answer());
        }
    }

    Address addressOf(Node node) {
        Address known = member.members().get(node.id());
        return known != null && !known.host().isEmpty()
                ? known
                : new Address(node.endpoint().host(), node.endpoint().busPort());
    }

    static byte[] encode(ClusterMessage message) {
        return RecordCodec.encode(ClusterMessage.class, message);
    }

    static ClusterMessage decode(byte[] bytes) {
        return RecordCodec.decode(ClusterMessage.class, bytes);
    }

    private static ClusterMessage accepted(ClusterMessage answer) {
        if (answer instanceof ClusterMessage.Refused refused) {
            throw new ClusterException(refused.error());
        }
        return answer;
    }
}
