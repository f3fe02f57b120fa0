package io.mortise.distribution.released;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.distribution.fault.Testbed;
import io.mortise.testkit.Await;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Nodes on loopback ports that never change, because the stored state of a cluster or a sentinel names its members'
 * ports. Test runs that share a machine take turns: each holds one further port as a lock.
 */
final class FixedPortNodes implements AutoCloseable {

    /** With their bus ports, the ports above this one are outside the ranges that other tests draw from. */
    private static final int LOCK_PORT = 1870;

    private static final Duration PATIENCE = Duration.ofMinutes(3);

    private final Testbed testbed;
    private final ServerSocket lock;
    private int lastPort = LOCK_PORT;

    FixedPortNodes(Path folder) {
        testbed = new Testbed(folder);
        lock = takeLock();
    }

    private static ServerSocket takeLock() {
        List<ServerSocket> taken = new ArrayList<>();
        Await.until("port " + LOCK_PORT + " is free", PATIENCE, () -> {
            try {
                return taken.add(new ServerSocket(LOCK_PORT, 1, InetAddress.getLoopbackAddress()));
            } catch (IOException inUse) {
                return false;
            }
        });
        return taken.get(0);
    }

    /** Adds nodes on the next ports, with the folders {@code <kind>1}, {@code <kind>2} and so on. */
    List<ProxiedNode> add(String kind, int count) {
        return IntStream.rangeClosed(1, count)
                .mapToObj(number -> testbed.addOnPort(kind + number, ++lastPort))
                .toList();
    }

    /** Starts two servers that store nothing, for sentinels to watch. */
    static void startPrimaryAndReplica(ProxiedNode primary, ProxiedNode replica) {
        primary.configure("save \"\"", "appendonly no");
        replica.configure("save \"\"", "appendonly no", "replicaof 127.0.0.1 " + primary.port());
        Testbed.start(List.of(primary, replica));
        awaitReply(replica, "INFO replication", "master_link_status:up");
    }

    static Reply call(ProxiedNode node, Object... words) {
        try (RespClient client = node.connect()) {
            return client.call(words);
        }
    }

    /** Repeats a request until its reply, as text, contains all the parts. A change of role may close the connection. */
    static void awaitReply(ProxiedNode node, String request, String... parts) {
        Await.until(node + " answers " + request + " with " + List.of(parts), PATIENCE, () -> {
            try {
                return Stream.of(parts)
                        .allMatch(call(node, List.of(request.split(" "))).toString()::contains);
            } catch (UncheckedIOException disconnected) {
                return false;
            }
        });
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            testbed.close();
        }
    }
}
