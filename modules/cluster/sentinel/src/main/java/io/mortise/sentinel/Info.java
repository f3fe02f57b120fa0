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
 * What a server said to {@code INFO}.
 *
 * @param asked when the question was sent, so that the answer is known to be no older
 * @param follows the primary that it replicates, if it is a replica and that address is of use
 */
record Info(
        long asked,
        String text,
        Map<String, String> fields,
        @Nullable Address follows,
        List<Address> replicas) {

    static final Info NONE = new Info(Clock.NEVER, "", Map.of(), null, List.of());

    private static final Pattern REPLICA_FIELD = Pattern.compile("slave\\d+");

    /** It may wait for the name service. */
    static Info parse(long asked, String text, Options options) {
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
        return new Info(
                asked, text, fields, address(options, fields.get("master_host"), fields.get("master_port")), replicas);
    }

    private static Map<String, String> pairs(Stream<String> lines, char separator) {
        Map<String, String> pairs = new HashMap<>();
        lines.forEach(line -> {
            int split = line.indexOf(separator);
            if (split > 0) {
                pairs.put(line.substring(0, split), line.substring(split + 1));
            }
        });
        return pairs;
    }

    private static @Nullable Address address(Options options, @Nullable String host, @Nullable String port) {
        try {
            return host == null || port == null ? null : options.address(host, port);
        } catch (Refusal unusable) {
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

    boolean isLinked() {
        return field("master_link_status", "").equals("up");
    }

    /** For how long its link has been down. It is negative if the link has not been up since it started. */
    long linkDownMillis() {
        return number("master_link_down_since_seconds", 0) * 1000;
    }

    /**
     * Whether it may become the primary: not if it has diverged, or has never synced. A Redis of the latter kind has had
     * no link, and gives its offset as 0 or 1.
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
