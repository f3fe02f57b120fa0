package io.mortise.access;

import io.mortise.access.Denial.Reason;
import io.mortise.access.DenialLog.Event;
import io.mortise.access.DenialLog.Origin;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Guard;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.session.Users;
import io.mortise.spi.session.ClientLine;
import io.mortise.spi.session.SystemSession;
import java.time.InstantSource;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks passwords and permissions, and logs each denial. */
final class AclGuard implements Guard, Users {

    private static final String NO_AUTH = "NOAUTH Authentication required.";
    private static final String CHANGED = "NOPERM ACLs rules changed between the moment the transaction was"
            + " accumulated and the EXEC call. This command is no longer allowed for the following reason: ";

    private final UserTable userTable;
    private final DenialLog log;
    private final InstantSource clock;

    /** False while every user may do everything. Then only the login is checked, without a look-up of the user. */
    private volatile boolean anyUserLimited;

    private volatile boolean open;

    AclGuard(UserTable userTable, DenialLog log, InstantSource clock) {
        this.userTable = userTable;
        this.log = log;
        this.clock = clock;
    }

    static String mayNotRun(User user, Command command) {
        return "User " + user.name + " has no permissions to run the '" + command.name() + "' command";
    }

    /** Call it after the users have changed. Returns whether any request could now be refused. */
    boolean refresh() {
        anyUserLimited = userTable.hasLimitedUser();
        open = userTable.defaultUser().isOpen();
        return anyUserLimited || !open;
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
        return anyUserLimited ? refusalByRules(attempt) : null;
    }

    @Override
    public boolean exists(String name) {
        return userTable.named(name) != null;
    }

    @Override
    public void logIn(Call call, Bytes name, Bytes password) {
        User user = userTable.named(name.toString());
        // The password is hashed even for an unknown user, so that timing does not reveal which users exist.
        boolean matches = (user == null ? new Passwords() : user.passwords).accepts(password);
        SystemSession session = SystemSession.of(call);
        if (user == null || !matches || !user.enabled) {
            record(new Event(Reason.AUTH, Origin.TOPLEVEL, call.bytes(0), name), session, call.command());
            throw new CommandException("WRONGPASS invalid username-password pair or user is disabled.");
        }
        SessionUsers.admit(session, user);
    }

    @Override
    public boolean mayReadAnyKey(Call call) {
        SystemSession session = SystemSession.of(call);
        if (!anyUserLimited || session.isWorker()) {
            return true;
        }
        User user = userTable.of(session);
        return user != null && user.mayReadAnyKey(call.command(), call);
    }

    @Override
    public boolean mayRead(Call call, Bytes key) {
        User user = userTable.of(SystemSession.of(call));
        return (user != null && user.mayRead(key, call.command(), call)) || mayReadAnyKey(call);
    }

    @Override
    public List<Bytes> keyPatterns(Call call, KeyFlag use) {
        SystemSession session = SystemSession.of(call);
        if (!anyUserLimited || session.isWorker()) {
            return List.of(KeyRules.ANY);
        }
        User user = userTable.of(session);
        return user == null ? List.of() : user.keyPatterns(use, call.command(), call);
    }

    private @Nullable String refusalByRules(Attempt attempt) {
        SystemSession session = SystemSession.of(attempt);
        User user = userTable.of(session);
        if (user == null) {
            return NO_AUTH;
        }
        Command command = attempt.command();
        Denial denial = user.isLimited() ? user.denial(command, attempt) : null;
        if (denial == null) {
            return null;
        }
        Origin context = originOf(attempt);
        if (!attempt.isTrial()) {
            Event event = new Event(denial.reason(), context, denial.object(command, attempt), Bytes.of(user.name));
            record(event, session, attempt.caller() == null ? command : attempt.caller());
        }
        if (context == Origin.MULTI && attempt.caller() != null) {
            return CHANGED + permissionLostError(denial.reason());
        }
        String why = denial.reason() == Reason.COMMAND
                ? mayNotRun(user, command)
                : "No permissions to access a " + denial.reason().text;
        return (context == Origin.LUA ? "ERR ACL failure in script: " : "NOPERM ") + why;
    }

    private void record(Event event, SystemSession session, Command running) {
        long now = clock.millis();
        log.add(event, ClientLine.of(session, running.name(), now), now);
    }

    private static Origin originOf(Attempt attempt) {
        Command caller = attempt.caller();
        if (caller == null) {
            return SystemSession.of(attempt).transaction().isOpen() ? Origin.MULTI : Origin.TOPLEVEL;
        }
        if (CommandRules.isIn(caller, "transaction")) {
            return Origin.MULTI;
        }
        return CommandRules.isIn(caller, "scripting") ? Origin.LUA : Origin.MODULE;
    }

    private static String permissionLostError(Reason reason) {
        return switch (reason) {
            case AUTH, COMMAND -> "no permission to execute the command or subcommand";
            case KEY -> "no permission to touch the specified keys";
            case CHANNEL -> "no permission to access one of the channels used as arguments";
        };
    }
}
