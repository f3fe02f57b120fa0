package io.mortise.distribution.rdb;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.differential.StreamReplies;
import io.mortise.testkit.ServerProcess;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** What a server holds: its digest, and what a digest leaves out, which is expiry times, stream history and groups. */
public record DataSummary(String digest, Map<String, List<ByteString>> details) {

    private static final int DATABASES = 16;

    /** What each server derives in its own way, and times that no journal carries. */
    private static final Pattern NOT_COMPARED = Pattern.compile("radix-tree-.*|lag|seen-time|active-time");

    public static DataSummary of(ServerProcess server) {
        try (RespClient client = server.connect()) {
            Map<String, List<ByteString>> details = new TreeMap<>();
            for (int database = 0; database < DATABASES; database++) {
                client.require("SELECT", database);
                for (ByteString key : client.require("KEYS", "*").leaves()) {
                    details.put(database + " " + key, details(client, key));
                }
            }
            return new DataSummary(client.require("DEBUG", "DIGEST").text(), details);
        }
    }

    public void assertHeldBy(ServerProcess server) {
        DataSummary actual = of(server);
        assertSameDetails(actual);
        assertThat(actual.digest).isEqualTo(digest);
    }

    public void assertSameDetails(DataSummary actual) {
        assertThat(details).isNotEmpty();
        assertThat(details.keySet())
                .as("missing keys")
                .filteredOn(key -> !actual.details.containsKey(key))
                .isEmpty();
        assertThat(actual.details.keySet())
                .as("extra keys")
                .filteredOn(key -> !details.containsKey(key))
                .isEmpty();
        details.forEach(
                (key, expected) -> assertThat(actual.details.get(key)).as(key).containsExactlyElementsOf(expected));
    }

    private static List<ByteString> details(RespClient client, ByteString key) {
        List<ByteString> details =
                new ArrayList<>(client.require("PEXPIRETIME", key).leaves());
        String type = client.require("TYPE", key).text();
        if (type.equals("hash")) {
            List<ByteString> fields =
                    client.require("HKEYS", key).leaves().stream().sorted().toList();
            details.addAll(client.require("HPEXPIRETIME", key, "FIELDS", fields.size(), fields)
                    .leaves());
            details.addAll(client.require("HMGET", key, fields).leaves());
            return details;
        }
        details.addAll(client.require("DEBUG", "DIGEST-VALUE", key).leaves());
        if (type.equals("stream")) {
            Reply info = client.require("XINFO", "STREAM", key, "FULL", "COUNT", 0);
            collect(StreamReplies.withoutCounters(StreamReplies.normalize(info)), details);
        }
        return details;
    }

    private static void collect(Reply reply, List<ByteString> details) {
        if (!(reply instanceof Reply.Aggregate)) {
            details.addAll(reply.leaves());
            return;
        }
        for (Iterator<Reply> elements = reply.elements().iterator(); elements.hasNext(); ) {
            Reply element = elements.next();
            if (element instanceof Reply.Scalar
                    && NOT_COMPARED.matcher(element.text()).matches()) {
                elements.next();
            } else {
                collect(element, details);
            }
        }
    }
}
