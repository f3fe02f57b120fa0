package io.mortise.replication;

/**
 * The name of a server in an in-sync set under Sentinel. Nothing that is known of one identity is believed of another.
 *
 * @param server stays over a restart as long as the data folder does
 * @param incarnation changes at each start, and when a primary is replaced
 */
record ServerIdentity(String server, String incarnation) {

    private static final int LENGTH = 16;

    static ServerIdentity random() {
        return of(randomPart());
    }

    /** A new incarnation of the server. */
    static ServerIdentity of(String server) {
        return new ServerIdentity(server, randomPart());
    }

    /** Whether the two are incarnations of one server. */
    static boolean isSameServer(String one, String other) {
        return one.regionMatches(0, other, 0, LENGTH);
    }

    private static String randomPart() {
        return ReplicationStream.newId().substring(0, LENGTH);
    }

    @Override
    public String toString() {
        return server + "-" + incarnation;
    }
}
