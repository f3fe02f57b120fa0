package io.mortise.distribution.differential;

import static io.mortise.distribution.differential.Comparison.EXACT;
import static io.mortise.distribution.differential.Comparison.MILLIS;
import static io.mortise.distribution.differential.Comparison.PAIRS;
import static io.mortise.distribution.differential.Comparison.UNORDERED;

import io.mortise.testkit.Bytes;
import io.mortise.testkit.Reply;
import io.mortise.testkit.Reply.Aggregate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Compares all the data in two servers, by reading it with ordinary commands. */
final class StateComparison {
    private static final int DATABASES = 16;

    /** The fields of XINFO that rest on the clock, or on how a server lays a stream out. */
    private static final Set<String> INCIDENTAL = Set.of("radix-tree-keys", "radix-tree-nodes", "idle", "inactive");

    private static final Comparison XINFO = Comparison.after(StateComparison::withoutIncidentalFields);

    private final ServerPair servers;

    StateComparison(ServerPair servers) {
        this.servers = servers;
    }

    /** Throws a {@link Difference} at the first thing that differs. */
    void verify() {
        for (int database = 0; database < DATABASES; database++) {
            servers.require("SELECT", database);
            servers.compare(UNORDERED, "KEYS", "*").leaves().stream().sorted().forEach(this::verifyKey);
            servers.compare(EXACT, "DBSIZE");
        }
    }

    private void verifyKey(Bytes key) {
        String type = servers.compare(EXACT, "TYPE", key).text();
        servers.compare(MILLIS, "PEXPIRETIME", key);
        switch (type) {
            case "string" -> servers.compare(EXACT, "GET", key);
            case "list" -> servers.compare(EXACT, "LRANGE", key, 0, -1);
            case "set" -> servers.compare(UNORDERED, "SMEMBERS", key);
            case "zset" -> servers.compare(EXACT, "ZRANGE", key, 0, -1, "WITHSCORES");
            case "hash" -> verifyHash(key);
            case "stream" -> verifyStream(key);
            default -> throw new IllegalStateException("No way to compare " + key + " of type " + type);
        }
    }

    private void verifyHash(Bytes key) {
        servers.compare(PAIRS, "HGETALL", key);
        List<Bytes> fields = servers.compare(UNORDERED, "HKEYS", key).leaves();
        servers.compare(MILLIS, "HPEXPIRETIME", key, "FIELDS", fields.size(), fields);
    }

    private void verifyStream(Bytes key) {
        servers.compare(EXACT, "XRANGE", key, "-", "+");
        servers.compare(XINFO, "XINFO", "STREAM", key);
        for (Reply group : servers.compare(EXACT, "XINFO", "GROUPS", key).elements()) {
            Bytes name = group.elements().get(1).bytes();
            servers.compare(XINFO, "XINFO", "CONSUMERS", key, name);
            servers.compare(
                    Comparison.after(StateComparison::withoutIdleTimes), "XPENDING", key, name, "-", "+", 1_000_000);
        }
    }

    private static Reply withoutIncidentalFields(Reply reply) {
        if (!(reply instanceof Aggregate aggregate)) {
            return reply;
        }
        List<Reply> kept = new ArrayList<>();
        boolean incidental = false;
        for (Reply element : aggregate.elements()) {
            kept.add(incidental ? Reply.Absent.NULL : withoutIncidentalFields(element));
            incidental = element instanceof Reply.Scalar && INCIDENTAL.contains(element.text());
        }
        return new Aggregate(aggregate.kind(), kept);
    }

    /** Keeps the ID, consumer and delivery count of each pending entry. */
    private static Reply withoutIdleTimes(Reply pending) {
        return new Aggregate(
                Aggregate.Kind.ARRAY,
                pending.elements().stream()
                        .map(Reply::elements)
                        .flatMap(entry -> List.of(entry.get(0), entry.get(1), entry.get(3)).stream())
                        .toList());
    }
}
