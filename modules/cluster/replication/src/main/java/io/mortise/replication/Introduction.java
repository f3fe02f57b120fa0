package io.mortise.replication;

/**
 * What a replica and its primary tell each other in the handshake, outside a cluster.
 *
 * @param replica the identity that the replica gave
 * @param primary the primary's identity, which is empty if the primary is Redis
 */
record Introduction(String replica, String primary, Mode mode) {

    static final Introduction NONE = new Introduction("", "", Mode.PLAIN);

    /** The primary's relation to sentinels. */
    enum Mode {
        /** It has never had an in-sync set. */
        PLAIN,
        /** It keeps an in-sync set. */
        WATCHED,
        /** It has given up its in-sync set, and its replicas are to do the same. */
        RELEASED
    }

    static Introduction parse(String replica, String answer) {
        for (Mode mode : Mode.values()) {
            if (answer.startsWith(mode + " ")) {
                return new Introduction(replica, answer.substring(mode.name().length() + 1), mode);
            }
        }
        return new Introduction(replica, "", Mode.PLAIN);
    }

    /** The primary's answer. */
    String answer() {
        return mode + " " + primary;
    }
}
