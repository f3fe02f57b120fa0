package io.mortise.spi.session;

import java.util.List;

/**
 * Lets a bundle keep state for each session, and drop that state in time. A bundle implements it. It is called on the
 * session's thread, while other clients' commands run.
 */
@FunctionalInterface
public interface SessionListener {

    /** A client has connected, and none of its requests has been read yet. */
    default void opened(SystemSession session) {}

    /** Returns the session's subscriptions that this bundle manages. It is called while no other command runs. */
    default List<Channel> channelsOf(SystemSession session) {
        return List.of();
    }

    /** The session was reset, or has closed. */
    void resetOrClosed(SystemSession session);
}
