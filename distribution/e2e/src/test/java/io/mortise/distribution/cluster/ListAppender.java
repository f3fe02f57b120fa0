package io.mortise.distribution.cluster;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.History;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A client that appends unique values to lists, always at one node, whatever that node's role. So a deposed primary goes
 * on being asked. It follows {@code ASK}, but not {@code MOVED}, since every node has an appender of its own.
 */
final class ListAppender implements Runnable {

    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Duration PATIENCE_ELSEWHERE = Duration.ofMillis(500);

    private final Testbed testbed;
    private final Supplier<Optional<ProxiedNode>> target;
    private final History history;
    private final Map<String, Long> positions;
    private final Function<Random, List<String>> keys;
    private final Random random;
    private @Nullable RespClient connection;
    private ProxiedNode node;
    private long appends;

    /**
     * @param target gives the node, which changes when that is replaced, or nothing while it is to get no writes
     * @param positions gets the list's length that was acknowledged for each value
     * @param keys chooses the keys for one pipeline
     */
    ListAppender(
            Testbed testbed,
            Supplier<Optional<ProxiedNode>> target,
            History history,
            Map<String, Long> positions,
            Function<Random, List<String>> keys,
            long seed) {
        this.testbed = testbed;
        this.target = target;
        this.node = target.get().orElseThrow();
        this.history = history;
        this.positions = positions;
        this.keys = keys;
        this.random = new Random(seed);
    }

    @Override
    public void run() {
        Optional<ProxiedNode> wanted = target.get();
        if (wanted.isEmpty()) {
            return;
        }
        if (!wanted.get().equals(node)) {
            disconnect();
            node = wanted.get();
        }
        RespClient client = connection;
        try {
            client = client != null ? client : node.connect(PATIENCE);
            connection = client;
        } catch (UncheckedIOException down) {
            return;
        }
        Deque<Request> unanswered = new ArrayDeque<>();
        keys.apply(random).forEach(key -> unanswered.add(Request.of("RPUSH", key, node + ":" + ++appends)));
        Duration began = history.now();
        try {
            unanswered.forEach(client::send);
            while (!unanswered.isEmpty()) {
                Reply reply = client.read();
                take(unanswered.remove(), reply, began);
            }
        } catch (UncheckedIOException broken) {
            unanswered.forEach(request -> record(node, request, began, History.Outcome.UNKNOWN));
            disconnect();
        }
    }

    void disconnect() {
        Optional.ofNullable(connection).ifPresent(RespClient::close);
        connection = null;
    }

    private void take(Request request, Reply reply, Duration began) {
        if (!reply.toString().startsWith("-ASK ")) {
            record(node, request, reply, began);
            return;
        }
        ProxiedNode other = testbed.at(Integer.parseInt(reply.text().replaceFirst(".*:", "")));
        try (RespClient client = other.connect(PATIENCE_ELSEWHERE)) {
            record(
                    other,
                    request,
                    client.pipeline(List.of(Request.of("ASKING"), request)).get(1),
                    began);
        } catch (UncheckedIOException broken) {
            record(other, request, began, History.Outcome.UNKNOWN);
        }
    }

    /** Most requests are sent to the wrong node. Those are not kept; a value that is in no history is a fault. */
    private void record(ProxiedNode server, Request request, Reply reply, Duration began) {
        if (!reply.isError()) {
            positions.put(request.argument(2).text(), reply.integer());
            record(server, request, began, History.Outcome.ACKNOWLEDGED);
        } else if (!reply.text().startsWith("MOVED")) {
            record(server, request, began, History.Outcome.REFUSED);
        }
    }

    private void record(ProxiedNode server, Request request, Duration began, History.Outcome outcome) {
        history.record(
                node.toString(),
                server,
                request.argument(1).text(),
                request.argument(2).text(),
                began,
                outcome);
    }
}
