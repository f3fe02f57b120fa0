package io.mortise.access;

import io.mortise.api.session.Users;
import io.mortise.spi.session.Attribute;
import io.mortise.spi.session.SessionListener;
import io.mortise.spi.session.Sessions;
import io.mortise.spi.session.SystemSession;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Says who each session is. That is kept in the session's attributes, which outlast an upgrade of this bundle.
 *
 * <p>A session that connected while the default user was open has logged in as that user, for good. Any other is
 * restricted, until it logs in, whenever the default user is not open. Clients connect while commands run, so this
 * monitor orders each connection before or after a review.
 */
final class Logins implements SessionListener {

    private static final String ANONYMOUS = "locked-out";

    private static final String DENIED = "DENIED Mortise is in protected mode: it has no password, so it serves only"
            + " clients on its own machine. Set 'requirepass', or, on a network that you trust, 'protected-mode no'.";

    private final Sessions sessions;
    private final Roster roster;
    private final BooleanSupplier protectedMode;

    Logins(Sessions sessions, Roster roster, BooleanSupplier protectedMode) {
        this.sessions = sessions;
        this.roster = roster;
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
        boolean open = roster.defaultUser().isOpen();
        if (open && protectedMode.getAsBoolean() && !session.isLocal()) {
            session.send(sessions.message(reply -> reply.error(DENIED)));
            session.close();
        }
        begin(session, open);
    }

    @Override
    public synchronized void resetOrClosed(SystemSession session) {
        begin(session, roster.defaultUser().isOpen());
    }

    /** Follows a change to whether the default user is open. */
    synchronized void reviewRestrictions() {
        boolean open = roster.defaultUser().isOpen();
        for (SystemSession session : sessions.all()) {
            session.setRestricted(!open && session.attributes().containsKey(ANONYMOUS));
        }
    }

    /** Of the sessions of the users that have changed, ends those whose user or one of whose channels is gone. */
    void dismissOutlaws(Predicate<String> changed, SystemSession caller) {
        for (SystemSession session : sessions.all()) {
            if (changed.test(nameOf(session)) && isOutlaw(session)) {
                session.setRestricted(true); // For the rest of its transaction.
                if (session.id() == caller.id()) {
                    session.close();
                } else {
                    session.abort();
                }
            }
        }
    }

    private boolean isOutlaw(SystemSession session) {
        User user = roster.of(session);
        return user == null
                || (session.isSubscriber()
                        && !sessions.channelsOf(session).stream().allMatch(user::mayHear));
    }

    private static void begin(SystemSession session, boolean open) {
        Attribute.USER.set(session, Users.DEFAULT);
        session.attributes().compute(ANONYMOUS, (name, before) -> open ? null : "");
        session.setRestricted(!open);
    }
}
