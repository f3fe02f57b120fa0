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
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.SystemSession;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code SHUTDOWN}. While it waits for replicas, its client is parked and other clients can read. */
final class ShutdownCommand {

    private static final Logger LOG = LoggerFactory.getLogger(ShutdownCommand.class);
    private static final String FAILED = "ERR Errors trying to SHUTDOWN. Check logs.";

    private ShutdownCommand() {}

    static List<Command> commands() {
        return List.of(SHUTDOWN);
    }

    private static final Command SHUTDOWN = SERVER.command(
                    "SHUTDOWN", "[NOSAVE | SAVE] [NOW] [FORCE] [FAILOVER] [ABORT]")
            .summary("Makes the data safe and stops the server.")
            .arity(-1)
            .flags(ADMIN, NO_SCRIPT, LOADING, STALE, NO_MULTI, ALLOW_BUSY, LONG_RUNNING)
            .scope(Scope.SERVER)
            .handler(ShutdownCommand::shutdown);

    private static void shutdown(Call call) {
        Set<Option> options = options(call);
        if (options.contains(Option.ABORT)) {
            abort(call);
            return;
        }
        SystemServer server = SystemServer.of(call);
        if (options.contains(Option.SAVE) && server.commands().declared().named(Bytes.of("save")) == null) {
            throw new CommandException("ERR Errors trying to SHUTDOWN: this server has no persistence, so it cannot"
                    + " SAVE. Use SHUTDOWN NOSAVE to stop it and lose its data.");
        }
        if (options.contains(Option.FAILOVER) && !server.isClustered()) {
            throw new CommandException("ERR SHUTDOWN FAILOVER is only supported in cluster mode.");
        }
        SystemSession session = SystemSession.of(call);
        LOG.info("Shutdown requested by {}", session.remoteAddress());
        Saving saving = saving(options);
        boolean force = options.contains(Option.FORCE);
        // A cluster's primary hands over to a replica whenever it waits, so FAILOVER only overrides NOW.
        boolean now = options.contains(Option.NOW) && !options.contains(Option.FAILOVER);
        CompletableFuture<Boolean> stopping = now || !call.canBlock()
                ? CompletableFuture.completedFuture(server.shutDown(saving, force))
                : server.drainAndShutDown(saving, force);
        if (!stopping.isDone()) {
            replyOnlyToFailure(call, stopping);
            return;
        }
        if (!stopping.join()) {
            throw new CommandException(FAILED);
        }
        // Clients take a closed connection for success, and any reply for failure.
        session.setReplyMode(SystemSession.ReplyMode.OFF);
        call.reply().ok();
        session.close();
    }

    /** After a success the client stays parked until the stop closes its connection. */
    private static void replyOnlyToFailure(Call call, CompletableFuture<Boolean> stopping) {
        CompletableFuture<Consumer<Reply>> answer = new CompletableFuture<>();
        CompletableFuture<?> unused = stopping.whenComplete((stops, failure) -> {
            if (failure != null || !stops) {
                answer.complete(reply -> reply.error(FAILED));
            }
        });
        call.replyLater(answer);
    }

    private static void abort(Call call) {
        if (!SystemServer.of(call).abortShutdown()) {
            throw new CommandException("ERR No shutdown in progress.");
        }
        LOG.warn("The shutdown was aborted by {}", call.session().remoteAddress());
        call.reply().ok();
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
        FAILOVER,
        ABORT
    }
}
