package io.mortise.admin;

import static io.mortise.api.command.Family.SERVER;
import static io.mortise.api.command.Flag.ADMIN;
import static io.mortise.api.command.Flag.ALLOW_BUSY;
import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.LONG_RUNNING;
import static io.mortise.api.command.Flag.NO_MULTI;
import static io.mortise.api.command.Flag.NO_SCRIPT;
import static io.mortise.api.command.Flag.STALE;

import io.mortise.api.Saving;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Scope;
import io.mortise.api.session.Session;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code SHUTDOWN}. A stop never waits for a replica to acknowledge, so {@code NOW} changes nothing. */
final class Shutdown {

    private static final Logger LOG = LoggerFactory.getLogger(Shutdown.class);

    private Shutdown() {}

    static List<Command> commands() {
        return List.of(SHUTDOWN);
    }

    private static final Command SHUTDOWN = SERVER.command("SHUTDOWN", "[NOSAVE | SAVE] [NOW] [FORCE] [ABORT]")
            .summary("Makes the data safe and stops the server.")
            .arity(-1)
            .flags(ADMIN, NO_SCRIPT, LOADING, STALE, NO_MULTI, ALLOW_BUSY, LONG_RUNNING)
            .scope(Scope.SERVER)
            .handler(Shutdown::shutdown);

    private static void shutdown(Call call) {
        Set<Option> options = options(call);
        if (options.contains(Option.ABORT)) {
            throw new CommandException("ERR No shutdown in progress.");
        }
        if (options.contains(Option.SAVE) && call.server().commands().declared().named(Bytes.of("save")) == null) {
            throw new CommandException("ERR Errors trying to SHUTDOWN: this server has no persistence, so it cannot"
                    + " SAVE. Use SHUTDOWN NOSAVE to stop it and lose its data.");
        }
        Session session = call.session();
        LOG.info("Shutdown requested by {}", session.remoteAddress());
        if (!call.server().shutDown(saving(options), options.contains(Option.FORCE))) {
            throw new CommandException("ERR Errors trying to SHUTDOWN. Check logs.");
        }
        // Clients take a closed connection for success, and any reply for failure.
        session.setReplyMode(Session.ReplyMode.OFF);
        call.reply().ok();
        session.close();
    }

    private static Saving saving(Set<Option> options) {
        if (options.contains(Option.SAVE)) {
            return Saving.ALWAYS;
        }
        return options.contains(Option.NOSAVE) ? Saving.NEVER : Saving.AS_CONFIGURED;
    }

    private static Set<Option> options(Call call) {
        Set<Option> options = EnumSet.noneOf(Option.class);
        for (int position = 1; position < call.count(); position++) {
            options.add(option(call, position));
        }
        if ((options.contains(Option.ABORT) && options.size() > 1)
                || (options.contains(Option.SAVE) && options.contains(Option.NOSAVE))) {
            throw CommandException.syntax();
        }
        return options;
    }

    private static Option option(Call call, int position) {
        return Stream.of(Option.values())
                .filter(option -> call.is(position, option.name()))
                .findFirst()
                .orElseThrow(CommandException::syntax);
    }

    private enum Option {
        NOSAVE,
        SAVE,
        NOW,
        FORCE,
        ABORT
    }
}
