package io.mortise.distribution.sentinel;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.History;
import io.mortise.distribution.fault.History.Outcome;
import io.mortise.distribution.fault.ProxiedNode;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * A client that trusts one sentinel. Before each write it asks for the primary, and afterwards waits briefly for both
 * replicas. So when its sentinel is cut off along with the primary, it goes on writing there.
 */
final class SentinelWriter implements Runnable, AutoCloseable {

    static final String KEY = "written";

    private static final Duration PATIENCE = Duration.ofMillis(400);
    private static final int REPLICAS = 2;

    private final SentinelDeployment deployment;
    private final ProxiedNode sentinel;
    private final History history;
    private final Map<ProxiedNode, RespClient> connections = new HashMap<>();
    private int count;

    SentinelWriter(SentinelDeployment deployment, ProxiedNode sentinel, History history) {
        this.deployment = deployment;
        this.sentinel = sentinel;
        this.history = history;
    }

    @Override
    public void run() {
        try {
            Reply address = call(sentinel, "SENTINEL", "GET-MASTER-ADDR-BY-NAME", SentinelDeployment.NAME);
            write(deployment.testbed.at((int) address.elements().get(1).integer()));
        } catch (UncheckedIOException silent) {
            // It has nobody else to ask.
        }
    }

    private void write(ProxiedNode primary) {
        String client = "client of " + sentinel;
        String value = sentinel + "-" + count++;
        Duration began = history.now();
        try {
            boolean done = !call(primary, "SADD", KEY, value).isError();
            history.record(client, primary, KEY, value, began, done ? Outcome.ACKNOWLEDGED : Outcome.REFUSED);
            if (done && call(primary, "WAIT", REPLICAS, 100).toString().equals(":" + REPLICAS)) {
                history.record(client, primary, KEY, value, began, Outcome.CONFIRMED);
            }
        } catch (UncheckedIOException silent) {
            history.record(client, primary, KEY, value, began, Outcome.UNKNOWN);
        }
    }

    private Reply call(ProxiedNode node, Object... words) {
        RespClient client = connections.computeIfAbsent(node, key -> key.connect(PATIENCE));
        try {
            return client.call(words);
        } catch (UncheckedIOException e) {
            connections.remove(node).close();
            throw e;
        }
    }

    @Override
    public void close() {
        connections.values().forEach(RespClient::close);
    }
}
