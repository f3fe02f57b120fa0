package io.mortise.sentinel;

import io.mortise.coordination.Address;
import org.jspecify.annotations.Nullable;

/**
 * How a sentinel makes itself known on the servers that it watches. It only says where to call: all else goes over the
 * bus, which is authenticated. Redis's sentinels ignore it, since theirs has eight fields.
 *
 * @param address the port for clients
 */
record Hello(String id, Address address, String name) {

    static final String CHANNEL = "__sentinel__:hello";
    static final long PERIOD_MILLIS = 1_000;

    private static final String FORMAT = "mortise-1";
    private static final int REDIS_FIELDS = 8;

    static @Nullable Hello parse(String text) {
        String[] fields = text.split(",", -1);
        if (fields.length != 5
                || !fields[0].equals(FORMAT)
                || !Directives.ID.matcher(fields[1]).matches()) {
            return null;
        }
        try {
            int port = (int) Refusal.number(fields[3], 1, Options.LAST_PORT - Options.BUS_OFFSET);
            return new Hello(fields[1], new Address(Options.host(fields[2]), port), fields[4]);
        } catch (Refusal malformed) {
            return null;
        }
    }

    static boolean isFromRedis(String text) {
        return text.split(",", -1).length == REDIS_FIELDS;
    }

    String text() {
        return String.join(",", FORMAT, id, address.host(), Integer.toString(address.port()), name);
    }
}
