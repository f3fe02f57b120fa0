package io.mortise.cluster;

import io.mortise.spi.session.SystemSession;

/** Remembers that a client has sent {@code READONLY}, and so may read from a replica. */
final class ReadOnlyFlag {
    /** A session's letter in {@code CLIENT LIST} while it reads from replicas. */
    private static final String READ_ONLY = "r";

    private static final String FLAGS = "flags";

    private ReadOnlyFlag() {}

    static void set(SystemSession session) {
        session.attributes().merge(FLAGS, READ_ONLY, (old, added) -> old.replace(added, "") + added);
    }

    static boolean isSet(SystemSession session) {
        return session.attributes().getOrDefault(FLAGS, "").contains(READ_ONLY);
    }

    static void clear(SystemSession session) {
        session.attributes().computeIfPresent(FLAGS, (name, letters) -> letters.replace(READ_ONLY, ""));
    }
}
