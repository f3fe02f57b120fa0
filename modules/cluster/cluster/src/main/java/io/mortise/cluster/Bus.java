package io.mortise.cluster;

import static java.util.Objects.requireNonNullElse;

import io.mortise.cluster.topology.Codec;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.Refusal;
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
 * Typed messages between nodes. One sender's messages are handled in turn, so a request that may have to wait goes as an
 * errand, which runs on a thread of its own and keeps no heartbeat back.
 */
final class Bus {

    private final Member member;
    private final AtomicLong numbers =
            new AtomicLong(ThreadLocalRandom.current().nextLong());
    private final Map<Long, CompletableFuture<Message>> errands = new ConcurrentHashMap<>();

    Bus(Member member) {
        this.member = member;
    }

    /** Waits for the future. Any failure becomes a {@link Refusal}, that of the cause or one that starts so. */
    static <T> T await(CompletableFuture<T> future, Duration limit, String error) {
        try {
            return future.get(limit.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof Refusal refusal
                    ? refusal
                    : new Refusal(
                            error + ": " + requireNonNullElse(e.getCause(), e).getMessage());
        } catch (TimeoutException e) {
            throw new Refusal(error + ": no answer within " + limit.toMillis() + " ms");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Refusal(error + ": the node is stopping");
        }
    }

    /** Asks for what is answered at once. */
    CompletableFuture<Message> ask(Address address, Message question) {
        return member.ask(address, encode(question)).thenApply(answer -> accepted(decode(answer)));
    }

    void tell(List<Node> nodes, Message message) {
        if (!nodes.isEmpty()) {
            byte[] encoded = encode(message);
            nodes.forEach(node -> member.tell(addressOf(node), encoded));
        }
    }

    /** Has the node carry the request out, and waits for its value. After a {@link Refusal} it may still do so. */
    long call(Node node, Message request, Duration limit) {
        long number = numbers.incrementAndGet();
        CompletableFuture<Message> result = new CompletableFuture<>();
        errands.put(number, result);
        try {
            CompletableFuture<Message> answer =
                    ask(addressOf(node), new Message.Errand(number, request)).thenCompose(receipt -> result);
            return ((Message.Done) accepted(await(answer, limit, "TRYAGAIN Cannot reach node " + node))).value();
        } finally {
            errands.remove(number);
        }
    }

    void report(Peer asker, long number, Message answer) {
        member.tell(asker.address(), encode(new Message.Result(number, answer)));
    }

    void take(Message.Result result) {
        CompletableFuture<Message> waiting = errands.get(result.number());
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

    static byte[] encode(Message message) {
        return Codec.encode(Message.class, message);
    }

    static Message decode(byte[] bytes) {
        return Codec.decode(Message.class, bytes);
    }

    private static Message accepted(Message answer) {
        if (answer instanceof Message.Refused refused) {
            throw new Refusal(refused.error());
        }
        return answer;
    }
}
