package io.mortise.sentinel;

import java.util.regex.Pattern;
import io.mortise.coordination.Address;
import org.jspecify.annotations.Nullable;

/**
 * How a sentinel makes itself known on the servers that it watches. Any client could publish one, so it can only
 * lead to a call on the bus, which is authenticated, or hold a sentinel back. Redis's sentinels ignore it, since theirs has eight fields.
 *
 * @param address the port for clients
 * @param group the id of its group, or empty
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
            int port = (int) Refusal.number(fields[3], 1, Options.LAST_PORT - Options.BUS_OFFSET);
            return new Hello(fields[1], new Address(Options.host(fields[2]), port), fields[4], fields[5]);
        } catch (Refusal malformed) {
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
