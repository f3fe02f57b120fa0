package io.mortise.sentinel;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.coordination.Address;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A server's parsed reply to {@code INFO}.
 *
 * @param asked when the request was sent; the data is no older than that
 * @param follows the primary that the server replicates, or null if it has none or the address is unusable
 */
record ServerInfo(
        long asked,
        String text,
        Map<String, String> fields,
        @Nullable Address follows,
        List<Address> replicas) {

    static final ServerInfo NONE = new ServerInfo(Clock.NEVER, "", Map.of(), null, List.of());

    private static final Pattern REPLICA_FIELD = Pattern.compile("slave\\d+");

    /** Parses the reply. It may block on a DNS lookup. */
    static ServerInfo parse(long asked, String text, SentinelOptions options) {
        Map<String, String> fields = pairs(text.lines(), ':');
        List<Address> replicas = new ArrayList<>();
        fields.forEach((field, value) -> {
            if (REPLICA_FIELD.matcher(field).matches()) {
                Map<String, String> replica = pairs(Stream.of(value.split(",")), '=');
                Address address = address(options, replica.get("ip"), replica.get("port"));
                if (address != null) {
                    replicas.add(address);
                }
            }
        });
        return new ServerInfo(
                asked, text, fields, address(options, fields.get("master_host"), fields.get("master_port")), replicas);
    }

    static Map<String, String> pairs(Stream<String> lines, char separator) {
        Map<String, String> pairs = new HashMap<>();
        lines.forEach(line -> {
            int split = line.indexOf(separator);
            if (split > 0) {
                pairs.put(line.substring(0, split), line.substring(split + 1));
            }
        });
        return pairs;
    }

    private static @Nullable Address address(SentinelOptions options, @Nullable String host, @Nullable String port) {
        try {
            return host == null || port == null ? null : options.address(host, port);
        } catch (InvalidConfigException unusable) {
            return null;
        }
    }

    String runId() {
        return field("run_id", "");
    }

    boolean isPrimary() {
        return field("role", "").equals("master");
    }

    boolean isReplica() {
        return field("role", "").equals("slave");
    }

    /** Whether the server is a Mortise that can keep an in-sync set. */
    boolean knowsInSyncSets() {
        return fields.containsKey("write_ack");
    }

    boolean isLinked() {
        return field("master_link_status", "").equals("up");
    }

    /** How long the replica's link has been down. Negative if the link has not been up since the replica started. */
    long linkDownMillis() {
        return number("master_link_down_since_seconds", 0) * 1000;
    }

    /**
     * Whether the replica may be promoted: not if it has diverged or has never synced. A Redis replica that has never
     * synced reports that its link was never up, and an offset of 0 or 1.
     */
    boolean isPromotable() {
        boolean neverSynced = linkDownMillis() < 0 && offset() <= 1;
        return priority() > 0 && number("master_link_stopped", 0) == 0 && !neverSynced;
    }

    long priority() {
        return number("slave_priority", 100);
    }

    long offset() {
        return number("slave_repl_offset", 0);
    }

    boolean isAnnounced() {
        return number("replica_announced", 1) != 0;
    }

    String field(String name, String otherwise) {
        return fields.getOrDefault(name, otherwise);
    }

    private long number(String name, long otherwise) {
        return Numbers.parseOr(Bytes.of(field(name, "")), otherwise);
    }
}
