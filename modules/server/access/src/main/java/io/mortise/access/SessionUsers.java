package io.mortise.access;

import io.mortise.api.session.Users;
import io.mortise.spi.session.Attribute;
import io.mortise.spi.session.SessionListener;
import io.mortise.spi.session.Sessions;
import io.mortise.spi.session.SystemSession;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Tracks which user each session is logged in as. The name is kept in the session's attributes, so it survives an
 * upgrade of this bundle.
 *
 * <p>A session that connects while the default user needs no password is logged in as that user permanently. Any other
 * session is restricted until it logs in, as long as the default user needs a password. Clients connect while commands
 * run, so this object's monitor orders each new connection before or after a change to the users.
 */
final class SessionUsers implements SessionListener {

    private static final String ANONYMOUS = "locked-out";

    private static final String DENIED = "DENIED Mortise is in protected mode: it has no password, so it serves only"
            + " clients on its own machine. Set 'requirepass', or, on a network that you trust, 'protected-mode no'.";

    private final Sessions sessions;
    private final UserTable userTable;
    private final BooleanSupplier protectedMode;

    SessionUsers(Sessions sessions, UserTable userTable, BooleanSupplier protectedMode) {
        this.sessions = sessions;
        this.userTable = userTable;
        this.protectedMode = protectedMode;
    }

    static String nameOf(SystemSession session) {
        return Attribute.USER.of(session);
    }

    static void admit(SystemSession session, User user) {
        Attribute.USER.set(session, user.name);
        session.attributes().remove(ANONYMOUS);
        session.setRestricted(false);
    }

    @Override
    public synchronized void opened(SystemSession session) {
        boolean open = userTable.defaultUser().isOpen();
        // A worker with a remote address stands for a connection that this server has opened, such as to its primary.
        if (open && protectedMode.getAsBoolean() && !session.isLocal() && !session.isWorker()) {
            session.send(sessions.message(reply -> reply.error(DENIED)));
            session.close();
        }
        begin(session, open);
    }

    @Override
    public synchronized void resetOrClosed(SystemSession session) {
        begin(session, userTable.defaultUser().isOpen());
    }

    /** Restricts or frees the anonymous sessions after the default user has gained or lost a password. */
    synchronized void updateRestrictions() {
        boolean open = userTable.defaultUser().isOpen();
        for (SystemSession session : sessions.all()) {
            session.setRestricted(!open && session.attributes().containsKey(ANONYMOUS));
        }
    }

    /** Disconnects the sessions whose user was deleted, or may no longer use one of their subscriptions. */
    void disconnectRevoked(Predicate<String> changed, SystemSession caller) {
        for (SystemSession session : sessions.all()) {
            if (changed.test(nameOf(session)) && isRevoked(session)) {
                session.setRestricted(true); // For the rest of its transaction.
                if (session.id() == caller.id()) {
                    session.close();
                } else {
                    session.abort();
                }
            }
        }
    }

    private boolean isRevoked(SystemSession session) {
        User user = userTable.of(session);
        return user == null
                || (session.isSubscriber()
                        && !sessions.channelsOf(session).stream().allMatch(user::maySubscribe));
    }

    private static void begin(SystemSession session, boolean open) {
        Attribute.USER.set(session, Users.DEFAULT);
        session.attributes().compute(ANONYMOUS, (name, before) -> open ? null : "");
        session.setRestricted(!open);
    }
}
