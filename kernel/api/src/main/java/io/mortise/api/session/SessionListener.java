package io.mortise.api.session;

/** Lets a bundle drop what it keeps for a session. It is called on the session's thread, beside other commands. */
@FunctionalInterface
public interface SessionListener {

    /** A client has connected, and none of its requests has been read yet. */
    default void opened(Session session) {}

    /** The session was reset, or has closed. */
    void forget(Session session);
}
