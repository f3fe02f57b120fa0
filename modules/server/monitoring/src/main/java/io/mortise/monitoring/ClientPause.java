package io.mortise.monitoring;

import io.mortise.api.Subscription;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Wait;
import io.mortise.spi.SystemServer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** {@code CLIENT PAUSE}: postpones all commands, or those that could change the data, and keeps keys from expiring. */
final class ClientPause {

    /** Commands that are not flagged as writes, but may be sent to replicas. */
    private static final Set<String> MAY_REPLICATE = Set.of("publish", "spublish", "pfcount");

    private final Scheduler scheduler;
    private List<Subscription> subscriptions = List.of();
    private @Nullable Future<?> ending;
    private long until;
    private volatile boolean pausesReads;

    ClientPause(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    List<Command> commands() {
        return List.of(
                command("PAUSE", "timeout:integer [WRITE | ALL]")
                        .summary("Puts off the clients' commands, or only their writes, for some milliseconds.")
                        .arity(-3)
                        .handler(this::pause),
                command("UNPAUSE", "").summary("Ends a pause.").arity(2).handler(call -> {
                    unpause();
                    call.reply().ok();
                }));
    }

    synchronized void unpause() {
        pausesReads = false;
        until = 0;
        subscriptions.forEach(Subscription::close);
        subscriptions = List.of();
    }

    private static Command.Builder command(String name, String syntax) {
        return Family.CONNECTION
                .command("CLIENT " + name, syntax)
                .flags(Flag.ADMIN, Flag.NO_SCRIPT, Flag.LOADING, Flag.STALE)
                .scope(Scope.SERVER);
    }

    /** A second pause can make the first longer and stricter, never the reverse. */
    private synchronized void pause(Call call) {
        if (call.count() > 4) {
            throw CommandException.badSubcommand(call);
        }
        boolean all = call.count() == 3 || call.is(3, "ALL");
        if (!all && !call.is(3, "WRITE")) {
            throw new CommandException("ERR CLIENT PAUSE mode must be WRITE or ALL");
        }
        long deadline = Math.max(Wait.deadlineInMillis(call, 2), call.now());
        pausesReads = pausesReads || all;
        if (subscriptions.isEmpty()) {
            SystemServer server = SystemServer.of(call);
            subscriptions = List.of(server.suspendExpiry(), server.pauseClients(this::isPaused));
        }
        if (deadline > until) {
            until = deadline;
            if (ending != null) {
                ending.cancel(false);
            }
            ending = scheduler.after(deadline - call.now(), () -> endIfUnchanged(deadline));
        }
        call.reply().ok();
    }

    private synchronized void endIfUnchanged(long deadline) {
        if (until == deadline) {
            unpause();
        }
    }

    private boolean isPaused(Command command, Arguments request) {
        return pausesReads || command.mayWrite(request) || MAY_REPLICATE.contains(command.name());
    }
}
