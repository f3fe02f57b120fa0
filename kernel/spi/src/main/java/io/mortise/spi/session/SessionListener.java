package io.mortise.spi.session;

import java.util.List;

/** Lets a bundle drop what it keeps for a session. It is called on the session's thread, beside other commands. */
@FunctionalInterface
public interface SessionListener {

    /** A client has connected, and none of its requests has been read yet. */
    default void opened(SystemSession session) {}

    /** What the bundle has the session subscribed to. It is asked while no other command runs. */
    default List<Channel> channelsOf(SystemSession session) {
        return List.of();
    }

    /** The session was reset, or has closed. */
    void resetOrClosed(SystemSession session);
}
