package io.mortise.coordination.bus;

/** What a request is about. Its ordinal goes on the wire. */
public enum Topic {
    GREET(Lane.GROUP),
    MESSAGE(Lane.DIRECT),
    PROPOSE(Lane.GROUP),
    ADMIT(Lane.GROUP),
    REMOVE(Lane.GROUP),
    INVITE(Lane.LOG),
    FEED(Lane.LOG),
    REQUEST_VOTE(Lane.GROUP),
    APPEND_ENTRIES(Lane.LOG),
    INSTALL_SNAPSHOT(Lane.LOG),
    START_ELECTION(Lane.GROUP),
    DESCRIBE(Lane.GROUP),
    CHECK_VOTERS(Lane.GROUP),
    RESIGN(Lane.GROUP);

    /** Each lane has its own connection, so that a flood of direct messages cannot delay Raft and cause an election. */
    enum Lane {
        DIRECT,
        GROUP,
        LOG
    }

    final Lane lane;

    Topic(Lane lane) {
        this.lane = lane;
    }
}
