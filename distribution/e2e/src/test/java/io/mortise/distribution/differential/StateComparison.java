package io.mortise.distribution.differential;

import static io.mortise.distribution.differential.Comparison.EXACT;
import static io.mortise.distribution.differential.Comparison.MILLIS;
import static io.mortise.distribution.differential.Comparison.PAIRS;
import static io.mortise.distribution.differential.Comparison.UNORDERED;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import java.util.List;

/** Compares all the data in two servers, by reading it with ordinary commands. */
final class StateComparison {
    private static final int DATABASES = 16;

    private final ServerPair servers;

    StateComparison(ServerPair servers) {
        this.servers = servers;
    }

    /** Throws a {@link ReplyMismatch} at the first thing that differs. */
    void verify() {
        for (int database = 0; database < DATABASES; database++) {
            servers.require("SELECT", database);
            servers.compare(UNORDERED, "KEYS", "*").leaves().stream().sorted().forEach(this::verifyKey);
            servers.compare(EXACT, "DBSIZE");
        }
    }

    private void verifyKey(ByteString key) {
        String type = servers.compare(EXACT, "TYPE", key).text();
        servers.compare(MILLIS, "PEXPIRETIME", key);
        switch (type) {
            case "string" -> servers.compare(EXACT, "GET", key);
            case "list" -> servers.compare(EXACT, "LRANGE", key, 0, -1);
            case "set" -> servers.compare(UNORDERED, "SMEMBERS", key);
            case "zset" -> servers.compare(EXACT, "ZRANGE", key, 0, -1, "WITHSCORES");
            case "hash" -> verifyHash(key);
            case "stream" -> verifyStream(key);
            case "array" -> verifyArray(key);
            case "vectorset" -> verifyVectorSet(key);
            default -> throw new IllegalStateException("No way to compare " + key + " of type " + type);
        }
    }

    private void verifyHash(ByteString key) {
        servers.compare(PAIRS, "HGETALL", key);
        List<ByteString> fields = servers.compare(UNORDERED, "HKEYS", key).leaves();
        servers.compare(MILLIS, "HPEXPIRETIME", key, "FIELDS", fields.size(), fields);
    }

    private void verifyArray(ByteString key) {
        servers.compare(EXACT, "ARSCAN", key, 0, "18446744073709551614");
        servers.compare(EXACT, "ARNEXT", key);
    }

    private void verifyVectorSet(ByteString key) {
        for (ByteString element :
                servers.compare(EXACT, "VRANGE", key, "-", "+").leaves()) {
            servers.compare(EXACT, "VEMB", key, element, "RAW");
            servers.compare(EXACT, "VGETATTR", key, element);
        }
    }

    private void verifyStream(ByteString key) {
        servers.compare(EXACT, "XRANGE", key, "-", "+");
        servers.compare(StreamReplies.INFO_OF_COPY, "XINFO", "STREAM", key);
        for (Reply group : servers.compare(EXACT, "XINFO", "GROUPS", key).elements()) {
            ByteString name = group.elements().get(1).bytes();
            servers.compare(StreamReplies.INFO, "XINFO", "CONSUMERS", key, name);
            servers.compare(StreamReplies.PENDING, "XPENDING", key, name, "-", "+", 1_000_000);
        }
    }
}
