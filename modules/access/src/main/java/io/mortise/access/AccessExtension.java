package io.mortise.access;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Extension;
import io.mortise.api.Server;
import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Guard;
import io.mortise.api.command.Secrets;
import io.mortise.api.session.Session;
import io.mortise.api.session.SessionListener;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import java.security.MessageDigest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** {@code requirepass}, {@code AUTH} and protected mode. There is one user, {@code default}. */
@Component(service = Extension.class)
public final class AccessExtension implements Extension, SessionListener {

    /** The attribute of a session that has yet to give the password. */
    private static final String LOCKED_OUT = "locked-out";

    private static final String DENIED = "DENIED Mortise is in protected mode: it has no password, so it serves only"
            + " clients on its own machine. Set 'requirepass', or, on a network that you trust, 'protected-mode no'.";

    private final Setting<String> password = Setting.of("requirepass", Format.text(), "")
            .summary("The password that clients must give to `AUTH`; empty is none.")
            .secret()
            .onChange(changed -> reviewGuard());

    private final Setting<Boolean> protectedMode = Setting.of("protected-mode", Format.yesOrNo(), "yes")
            .summary("Whether a server without a password refuses clients from other machines.");

    private @Nullable Server server;
    private @Nullable Subscription guard;
    private Subscription listening = () -> {};

    @Override
    public List<Setting<?>> settings() {
        return List.of(password, protectedMode);
    }

    @Override
    public List<Command> commands() {
        return List.of(Family.CONNECTION
                .command("AUTH", "[username] password")
                .summary("Gives the server's password.")
                .arity(-2)
                .flags(Flag.NO_SCRIPT, Flag.LOADING, Flag.STALE, Flag.FAST, Flag.NO_AUTH, Flag.ALLOW_BUSY)
                .secrets(Secrets.from(1))
                .handler(this::authenticate));
    }

    @Override
    public void start(Server started) {
        server = started;
        listening = started.sessions().listen(this);
        reviewGuard();
    }

    @Override
    public synchronized void stop() {
        listening.close();
        if (guard != null) {
            guard.close();
        }
    }

    @Override
    public void opened(Session session) {
        if (protectedMode.get() && !hasPassword() && !session.isLocal()) {
            session.send(requireNonNull(server).sessions().message(reply -> reply.error(DENIED)));
            session.close();
        }
        forget(session);
    }

    @Override
    public void forget(Session session) {
        if (hasPassword()) {
            session.attributes().put(LOCKED_OUT, "");
            session.setRestricted(true);
        }
    }

    private void authenticate(Call call) {
        if (call.count() > 3) {
            throw CommandException.syntax();
        }
        if (call.count() == 2 && !hasPassword()) {
            throw new CommandException("ERR AUTH <password> called without any password configured for the default"
                    + " user. Are you sure your configuration is correct?");
        }
        boolean knownUser = call.count() == 2 || call.bytes(1).equals(Bytes.of("default"));
        // The time that this comparison takes depends only on the length of the guess.
        boolean matches = MessageDigest.isEqual(
                call.bytes(call.count() - 1).toArray(), Bytes.of(password.get()).toArray());
        if (!knownUser || (hasPassword() && !matches)) {
            throw new CommandException("WRONGPASS invalid username-password pair or user is disabled.");
        }
        admit(call.session());
        call.reply().ok();
    }

    /** The guard is up only while there is a password, since it adds to the cost of every command. */
    private synchronized void reviewGuard() {
        Server running = requireNonNull(server);
        if (hasPassword() && guard == null) {
            guard = running.guard(new Doorman());
        } else if (!hasPassword() && guard != null) {
            guard.close();
            guard = null;
            running.sessions().all().forEach(AccessExtension::admit);
        }
    }

    private boolean hasPassword() {
        return !password.get().isEmpty();
    }

    private static void admit(Session session) {
        session.attributes().remove(LOCKED_OUT);
        session.setRestricted(false);
    }

    private static final class Doorman implements Guard {
        @Override
        public @Nullable String refusal(Attempt attempt) {
            boolean lockedOut = attempt.session().attributes().containsKey(LOCKED_OUT);
            return lockedOut && !attempt.command().has(Flag.NO_AUTH) ? "NOAUTH Authentication required." : null;
        }

        @Override
        public int rank() {
            return -1;
        }
    }
}
