package io.mortise.replication;

import io.mortise.api.bytes.Bytes;
import io.mortise.replication.service.Replication.Address;
import io.mortise.spi.session.SystemSession;
import java.util.List;

/** What a connection has said of itself by {@code REPLCONF}. It is kept on the session, and so goes with it. */
record Introduction(SystemSession session) {

    /** The capability of loading RDB version 12, with which a snapshot can be sent while it is written. */
    static final String NEWEST_RDB = "rdb-12";

    static final String PORT = "listening-port";
    static final String HOST = "ip-address";
    static final String IDENTITY = "identity";
    static final String RDB_ONLY = "rdb-only";
    static final String RDB_FILTER = "rdb-filter-only";

    private static final String PREFIX = "replconf ";
    private static final List<String> CAPABILITIES = List.of("eof", "psync2", NEWEST_RDB);

    void note(String option, String value) {
        session.attributes().put(PREFIX + option, value);
    }

    /** One that means nothing here is ignored. */
    void noteCapability(Bytes name) {
        CAPABILITIES.stream().filter(name::is).forEach(known -> note(known, "1"));
    }

    boolean has(String capability) {
        return said(capability, "0").equals("1");
    }

    /** What the connection wants in its snapshot. */
    SnapshotContent content() {
        return SnapshotContent.valueOf(said(RDB_FILTER, SnapshotContent.EVERYTHING.name()));
    }

    String identity() {
        return said(IDENTITY, "");
    }

    Address address() {
        String remote = session.remoteAddress();
        String host = remote.substring(0, remote.lastIndexOf(':')).replaceAll("[\\[\\]]", "");
        return new Address(said(HOST, host), Integer.parseInt(said(PORT, "0")));
    }

    private String said(String option, String ifNot) {
        return session.attributes().getOrDefault(PREFIX + option, ifNot);
    }
}
