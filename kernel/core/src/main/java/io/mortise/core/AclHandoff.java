package io.mortise.core;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Guard;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.host.StartupException;
import io.mortise.api.session.Users;
import io.mortise.spi.SystemServer;
import io.mortise.spi.access.AccessProvider;
import io.mortise.spi.access.AccessProvider.FallbackAccess;
import io.mortise.spi.access.AccessProvider.Handoff;
import io.mortise.spi.session.SessionListener;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Passes the charge of the access rules from one {@link AccessProvider} to the next, and keeps clients out in between.
 *
 * <p>It does so under the gate, so no command slips through and no change to a user is lost. Clients connect without
 * the gate, so whoever comes next is listening for them before the last one stops.
 */
final class AclHandoff {

    private static final Logger LOG = LoggerFactory.getLogger(AclHandoff.class);

    private static final String DENIED = "DENIED the bundle that controls access is not running; see the server's log";

    private final SystemServer server;
    private volatile @Nullable AccessProvider inCharge;
    private Handoff legacy = new Handoff(Map.of(), FallbackAccess.EVERYBODY);
    private List<Subscription> lockout = List.of();

    AclHandoff(SystemServer server) {
        this.server = server;
    }

    Users users() {
        AccessProvider provider = inCharge;
        return provider == null ? new OnlyDefault() : provider.users();
    }

    /** Follows a change of the extensions, of which this is the newest access provider. The caller holds the gate. */
    void passTo(@Nullable AccessProvider next) throws StartupException {
        AccessProvider last = inCharge;
        if (last != null && last.equals(next)) {
            try {
                last.commandsChanged();
            } catch (Throwable e) {
                throw new StartupException("The access rules could not be applied to the new commands: " + e, e);
            }
            return;
        }
        try {
            if (last != null) {
                legacy = new Handoff(legacy.state(), FallbackAccess.NOBODY); // In case it fails to say.
                legacy = last.handoff();
            }
            if (next != null) {
                next.startEnforcing(legacy.state());
                lockout.forEach(Subscription::close);
                lockout = List.of();
            }
        } catch (StartupException e) {
            throw e;
        } catch (Throwable e) {
            throw new StartupException("The access rules could not be passed on: " + e, e);
        }
        if (next == null) {
            vacate();
        } else {
            replaceWith(next);
        }
    }

    /** Leaves nobody in charge. The caller holds the gate. */
    void vacate() {
        if (inCharge != null && legacy.fallback() != FallbackAccess.EVERYBODY) {
            Lockout rule = new Lockout(server, legacy.fallback());
            lockout = List.of(server.guard(rule), server.sessions().listen(rule));
            LOG.error(
                    "No bundle controls access any more. {} clients are refused until one does",
                    legacy.fallback() == FallbackAccess.NOBODY ? "All" : "Remote");
        }
        replaceWith(null);
    }

    private void replaceWith(@Nullable AccessProvider next) {
        AccessProvider last = inCharge;
        inCharge = next;
        try {
            if (last != null) {
                last.stopEnforcing();
            }
        } catch (Throwable e) {
            LOG.error("The last access provider failed to hand over", e);
        }
    }

    /** New connections are closed, since the next access provider would take them for ones that had logged in. */
    private record Lockout(SystemServer server, FallbackAccess welcome) implements Guard, SessionListener {

        @Override
        public @Nullable String refusal(Attempt attempt) {
            return welcome == FallbackAccess.NOBODY ? DENIED : null;
        }

        @Override
        public int rank() {
            return -1;
        }

        @Override
        public void opened(SystemSession session) {
            if (!session.isWorker() && (welcome == FallbackAccess.NOBODY || !session.isLocal())) {
                session.send(server.sessions().message(reply -> reply.error(DENIED)));
                session.close();
            }
        }

        @Override
        public void resetOrClosed(SystemSession session) {}
    }

    /** The users of a server without access control. */
    private static final class OnlyDefault implements Users {

        @Override
        public boolean exists(String name) {
            return name.equals(DEFAULT);
        }

        @Override
        public boolean isOpen() {
            return true;
        }

        @Override
        public void logIn(Call call, Bytes name, Bytes password) {
            if (!exists(name.toString())) {
                throw new CommandException("WRONGPASS invalid username-password pair or user is disabled.");
            }
        }

        @Override
        public boolean mayReadAnyKey(Call call) {
            return true;
        }

        @Override
        public List<Bytes> keyPatterns(Call call, KeyFlag use) {
            return List.of(Bytes.of("*"));
        }
    }
}
