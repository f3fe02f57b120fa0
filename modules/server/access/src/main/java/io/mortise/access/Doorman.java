package io.mortise.access;

import io.mortise.access.Denial.Reason;
import io.mortise.access.DenialLog.Context;
import io.mortise.access.DenialLog.Event;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Guard;
import io.mortise.api.session.Users;
import io.mortise.spi.session.ClientLine;
import io.mortise.spi.session.SystemSession;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Checks passwords and requests, and logs what it refuses. */
final class Doorman implements Guard, Users {

    private static final String NO_AUTH = "NOAUTH Authentication required.";
    private static final String CHANGED = "NOPERM ACLs rules changed between the moment the transaction was"
            + " accumulated and the EXEC call. This command is no longer allowed for the following reason: ";

    private final Roster roster;
    private final DenialLog log;
    private final InstantSource clock;

    /** Without it there is only a password, and a request costs no look-up. */
    private volatile boolean anybodyLimited;

    private volatile boolean open;

    Doorman(Roster roster, DenialLog log, InstantSource clock) {
        this.roster = roster;
        this.log = log;
        this.clock = clock;
    }

    static String mayNotRun(User user, Command command) {
        return "User " + user.name + " has no permissions to run the '" + command.name() + "' command";
    }

    /** Takes in a change of the roster, and tells whether there is anything to guard. */
    boolean review() {
        anybodyLimited = roster.limitsAnybody();
        open = roster.defaultUser().isOpen();
        return anybodyLimited || !open;
    }

    @Override
    public boolean isOpen() {
        return open;
    }

    @Override
    public int rank() {
        return -1;
    }

    @Override
    public @Nullable String refusal(Attempt attempt) {
        if (SystemSession.of(attempt).isRestricted() && !attempt.command().has(Flag.NO_AUTH)) {
            return NO_AUTH;
        }
        return anybodyLimited ? refusalByRules(attempt) : null;
    }

    @Override
    public boolean exists(String name) {
        return roster.named(name) != null;
    }

    @Override
    public void logIn(Call call, Bytes name, Bytes password) {
        User user = roster.named(name.toString());
        // The password is hashed even for an unknown user, so that the time does not give names away.
        boolean matches = (user == null ? new Passwords() : user.passwords).accepts(password);
        if (user == null || !matches || !user.enabled) {
            record(
                    new Event(Reason.AUTH, Context.TOPLEVEL, call.bytes(0), name),
                    SystemSession.of(call),
                    call.command());
            throw new CommandException("WRONGPASS invalid username-password pair or user is disabled.");
        }
        Logins.admit(SystemSession.of(call), user);
    }

    @Override
    public boolean mayReadAnyKey(Call call) {
        if (!anybodyLimited || SystemSession.of(call).isWorker()) {
            return true;
        }
        User user = roster.of(SystemSession.of(call));
        return user != null && user.mayReadAnyKey(call.command(), call);
    }

    private @Nullable String refusalByRules(Attempt attempt) {
        User user = roster.of(SystemSession.of(attempt));
        if (user == null) {
            return NO_AUTH;
        }
        Command command = attempt.command();
        Denial denial = user.isLimited() ? user.denial(command, attempt) : null;
        if (denial == null) {
            return null;
        }
        Context context = contextOf(attempt);
        if (!attempt.isTrial()) {
            Event event = new Event(denial.reason(), context, denial.object(command, attempt), Bytes.of(user.name));
            record(event, SystemSession.of(attempt), attempt.caller() == null ? command : attempt.caller());
        }
        if (context == Context.MULTI && attempt.caller() != null) {
            return CHANGED + lostRight(denial.reason());
        }
        String why = denial.reason() == Reason.COMMAND
                ? mayNotRun(user, command)
                : "No permissions to access a " + denial.reason().word;
        return (context == Context.LUA ? "ERR ACL failure in script: " : "NOPERM ") + why;
    }

    private void record(Event event, SystemSession session, Command running) {
        long now = clock.millis();
        log.add(event, ClientLine.of(session, running.name(), now), now);
    }

    private static Context contextOf(Attempt attempt) {
        Command caller = attempt.caller();
        if (caller == null) {
            return SystemSession.of(attempt).transaction().isOpen() ? Context.MULTI : Context.TOPLEVEL;
        }
        if (CommandRules.isIn(caller, "transaction")) {
            return Context.MULTI;
        }
        return CommandRules.isIn(caller, "scripting") ? Context.LUA : Context.MODULE;
    }

    private static String lostRight(Reason reason) {
        return switch (reason) {
            case AUTH, COMMAND -> "no permission to execute the command or subcommand";
            case KEY -> "no permission to touch the specified keys";
            case CHANNEL -> "no permission to access one of the channels used as arguments";
        };
    }
}
