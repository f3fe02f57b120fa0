package io.mortise.distribution.replication;

import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fixture.Servers;
import io.mortise.testkit.Await;
import io.mortise.testkit.Engine;
import io.mortise.testkit.Peer;
import io.mortise.testkit.RequestSyntax;
import io.mortise.testkit.ServerProcess;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** What the tests of replication ask of a server. */
final class ReplicationChecks {

    static final String HOST = "127.0.0.1";

    private ReplicationChecks() {}

    /** Starts a Mortise whose data can be compared, with those flags besides. */
    static ServerProcess mortise(Engine engine, Object... flags) {
        return Servers.startMortise(engine, Map.of(), withFlags(flags, "--enable-debug-command", "local"));
    }

    /** Starts a real server that begins a full sync at once. */
    static ServerProcess peer(Peer peer, Object... flags) {
        String[] quick = withFlags(flags, "--repl-diskless-sync-delay", "0");
        return peer.start(peer == Peer.REDIS_6_2 ? quick : withFlags(quick, "--enable-debug-command", "local"));
    }

    static Reply ask(ServerProcess server, Object... request) {
        try (RespClient client = server.connect()) {
            return client.require(request);
        }
    }

    /** The reply to a line as it would be typed, errors included. */
    static String text(ServerProcess server, String line) {
        try (RespClient client = server.connect()) {
            return client.call(RequestSyntax.parse(line)).toString();
        }
    }

    static String info(ServerProcess server) {
        return ask(server, "INFO", "replication").text();
    }

    static long statistic(ServerProcess server, String field) {
        return Long.parseLong(server.info("stats", field));
    }

    static void follow(ServerProcess replica, ServerProcess primary) {
        ask(replica, "REPLICAOF", HOST, primary.port());
    }

    /** Waits until the follower has a link, and is at the leader's place in the same stream. */
    static void awaitCaughtUp(ServerProcess follower, ServerProcess leader) {
        try {
            await("the replica catches up", () -> {
                String state = info(follower);
                if (state.contains("master_link_stopped:1")) {
                    throw new IllegalStateException("The link has stopped");
                }
                return state.contains("master_link_status:up") && place(state).equals(place(info(leader)));
            });
        } catch (IllegalStateException e) {
            throw new AssertionError(info(leader) + info(follower) + follower.log(), e);
        }
    }

    static void await(String what, BooleanSupplier condition) {
        Await.until(what, Duration.ofMinutes(1), condition);
    }

    private static List<String> place(String info) {
        return info.lines()
                .filter(line -> line.matches("master_(replid|repl_offset):.*"))
                .toList();
    }

    private static String[] withFlags(Object[] flags, String... more) {
        return Stream.concat(Stream.of(flags).map(Object::toString), Stream.of(more))
                .toArray(String[]::new);
    }
}
