package io.mortise.replication;

import io.mortise.api.bytes.Bytes;
import io.mortise.replication.service.Replication.Address;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.function.Supplier;

/** The options that a connection has sent with {@code REPLCONF}. They are stored in the session's attributes. */
record ReplconfOptions(SystemSession session) {

    /** The capability of loading RDB version 12, with which a snapshot can be sent while it is written. */
    static final String NEWEST_RDB = "rdb-12";

    static final String PORT = "listening-port";
    static final String HOST = "ip-address";
    static final String IDENTITY = "identity";

    /** Like {@link #IDENTITY}, outside a cluster. The answer is an {@link Introduction}. */
    static final String INTRODUCE = "introduce";

    /** Not an option: it notes that the answer to {@link #INTRODUCE} was {@link Introduction.Mode#RELEASED}. */
    static final String TOLD_RELEASED = "told-released";

    static final String RDB_ONLY = "rdb-only";

    /** Valkey's version, which Redis does not send. */
    static final String VERSION = "version";

    static final String RDB_FILTER = "rdb-filter-only";

    /** Not an option: the identity that this server gave in its answer to {@link #INTRODUCE}. */
    static final String PRIMARY_IDENTITY = "primary-identity";

    private static final String PREFIX = "replconf ";
    private static final List<String> CAPABILITIES = List.of("eof", "psync2", NEWEST_RDB);

    void set(String option, String value) {
        session.attributes().put(PREFIX + option, value);
    }

    /** Unknown capabilities are ignored. */
    void addCapability(Bytes name) {
        CAPABILITIES.stream().filter(name::is).forEach(known -> set(known, "1"));
    }

    boolean has(String capability) {
        return get(capability, "0").equals("1");
    }

    /** Whether the replica is Valkey 9 or later, which has its own RDB format. Mortise claims to be that too. */
    boolean needsValkeyFormat() {
        return get(VERSION, "").matches("(9|[1-9]\\d+)\\..*") && !has(NEWEST_RDB);
    }

    /** What the connection wants in its snapshot. */
    SnapshotContent content() {
        return SnapshotContent.valueOf(get(RDB_FILTER, SnapshotContent.EVERYTHING.name()));
    }

    String identity() {
        return get(IDENTITY, "");
    }

    boolean wasIntroducedToOtherThan(Supplier<String> identity) {
        String told = get(PRIMARY_IDENTITY, "");
        return !told.isEmpty() && !told.equals(identity.get());
    }

    Address address() {
        String remote = session.remoteAddress();
        String host = remote.substring(0, remote.lastIndexOf(':')).replaceAll("[\\[\\]]", "");
        return new Address(get(HOST, host), Integer.parseInt(get(PORT, "0")));
    }

    private String get(String option, String ifAbsent) {
        return session.attributes().getOrDefault(PREFIX + option, ifAbsent);
    }
}
