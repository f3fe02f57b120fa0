package io.mortise.distribution.sentinel;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.Connections;
import io.mortise.distribution.fault.History;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.ReadAudit;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Set;

/**
 * A client that trusts one sentinel. Before each request it asks that sentinel for the primary, and it checks the role
 * of each server that it connects to. So when its sentinel is cut off along with the primary, it goes on asking there.
 */
final class SentinelClient implements AutoCloseable {

    static final String KEY = "written";

    private static final Duration PATIENCE = Duration.ofMillis(400);
    private static final int REPLICAS = 2;

    private final SentinelDeployment deployment;
    private final int place;
    private final History history;
    private final Connections sentinels = new Connections(node -> node.connect(PATIENCE));
    private final Connections primaries = new Connections(SentinelClient::connectToPrimary);
    private ProxiedNode primary;
    private int count;

    /** @param place that of its sentinel in the deployment */
    SentinelClient(SentinelDeployment deployment, int place, History history) {
        this.deployment = deployment;
        this.place = place;
        this.history = history;
        primary = deployment.servers.get(0);
    }

    /** Appends a value unless the primary is one of those, and afterwards waits briefly for both replicas. */
    void write(Set<ProxiedNode> spared) {
        findPrimary();
        if (spared.contains(primary)) {
            return;
        }
        String client = "client" + place;
        String value = client + "-" + count++;
        Duration began = history.now();
        try {
            boolean done = !primaries.call(primary, "RPUSH", KEY, value).isError();
            history.record(
                    client, primary, KEY, value, began, done ? History.Outcome.ACKNOWLEDGED : History.Outcome.REFUSED);
            if (done
                    && primaries.call(primary, "WAIT", REPLICAS, 100).toString().equals(":" + REPLICAS)) {
                history.record(client, primary, KEY, value, began, History.Outcome.CONFIRMED);
            }
        } catch (UncheckedIOException silent) {
            history.record(client, primary, KEY, value, began, History.Outcome.UNKNOWN);
        }
    }

    void read() {
        findPrimary();
        try {
            ReadAudit.read(history, primary, KEY, requests -> primaries.pipeline(primary, requests));
        } catch (UncheckedIOException silent) {
            // That is no stale read.
        }
    }

    private void findPrimary() {
        try {
            Reply address = sentinels.call(
                    deployment.sentinels.get(place), "SENTINEL", "GET-MASTER-ADDR-BY-NAME", SentinelDeployment.NAME);
            primary = deployment.testbed.at((int) address.elements().get(1).integer());
        } catch (UncheckedIOException silent) {
            // It stays with the primary that it knows.
        }
    }

    private static RespClient connectToPrimary(ProxiedNode node) {
        RespClient client = node.connect(PATIENCE);
        try {
            if (!client.call("ROLE").toString().startsWith("[\"master\"")) {
                throw new UncheckedIOException(new IOException(node + " is no primary"));
            }
            return client;
        } catch (UncheckedIOException e) {
            client.close();
            throw e;
        }
    }

    @Override
    public void close() {
        sentinels.close();
        primaries.close();
    }
}
