package io.mortise.sentinel;

import io.mortise.coordination.Address;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The message by which a sentinel announces itself on the servers that it monitors. Any client could publish one. So a
 * hello can only cause a connection on the authenticated bus, or keep a sentinel from acting. Redis's sentinels ignore
 * this format, because theirs has eight fields.
 *
 * @param address where clients reach the sentinel
 * @param group the id of its Raft group, or empty
 */
record Hello(String id, Address address, String name, String group) {

    static final Pattern ID = Pattern.compile("[0-9a-zA-Z]{40}");
    static final String CHANNEL = "__sentinel__:hello";
    static final long PERIOD_MILLIS = 1_000;

    private static final String FORMAT = "mortise-1";
    private static final int REDIS_FIELDS = 8;

    static @Nullable Hello parse(String text) {
        String[] fields = text.split(",", -1);
        if (fields.length != 6
                || !fields[0].equals(FORMAT)
                || !ID.matcher(fields[1]).matches()) {
            return null;
        }
        try {
            int port = (int)
                    InvalidConfigException.number(fields[3], 1, SentinelOptions.LAST_PORT - SentinelOptions.BUS_OFFSET);
            return new Hello(fields[1], new Address(SentinelOptions.host(fields[2]), port), fields[4], fields[5]);
        } catch (InvalidConfigException malformed) {
            return null;
        }
    }

    static boolean isFromRedis(String text) {
        return text.split(",", -1).length == REDIS_FIELDS;
    }

    String text() {
        return String.join(",", FORMAT, id, address.host(), Integer.toString(address.port()), name, group);
    }
}
