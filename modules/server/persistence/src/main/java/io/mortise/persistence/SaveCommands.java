package io.mortise.persistence;

import static io.mortise.api.command.Family.SERVER;
import static io.mortise.api.command.Flag.ADMIN;
import static io.mortise.api.command.Flag.BLOCKING;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.LONG_RUNNING;
import static io.mortise.api.command.Flag.NO_ASYNC_LOADING;
import static io.mortise.api.command.Flag.NO_MULTI;
import static io.mortise.api.command.Flag.NO_SCRIPT;
import static io.mortise.api.command.Flag.STALE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import io.mortise.api.setting.Setting;
import io.mortise.persistence.api.Persistence;
import io.mortise.spi.io.FileErrors;
import io.mortise.spi.session.SystemSession;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** {@code SAVE}, {@code BGSAVE}, {@code BGREWRITEAOF}, {@code BACKUP}, {@code LASTSAVE} and {@code WAITAOF}. */
final class SaveCommands {
    private static final Logger LOG = LoggerFactory.getLogger(SaveCommands.class);

    private final Supplier<SaveScheduler> started;

    SaveCommands(Supplier<SaveScheduler> started) {
        this.started = started;
    }

    List<Command> commands() {
        return List.of(
                SERVER.command("SAVE", "")
                        .summary("Saves the dump while all other commands wait.")
                        .arity(1)
                        .flags(ADMIN, NO_SCRIPT, NO_ASYNC_LOADING, NO_MULTI, LONG_RUNNING)
                        .scope(Scope.SERVER)
                        .handler(call -> save(call, started.get())),
                SERVER.command("BGSAVE", "[SCHEDULE | CANCEL]")
                        .summary("Saves the dump in the background, or cancels such a save.")
                        .arity(-1)
                        .flags(ADMIN, NO_SCRIPT, NO_ASYNC_LOADING, LONG_RUNNING)
                        .scope(Scope.SERVER)
                        .handler(call -> saveInBackground(call, started.get())),
                SERVER.command("LASTSAVE", "")
                        .summary("Returns the Unix time at which the dump was last saved.")
                        .arity(1)
                        .flags(LOADING, STALE, FAST)
                        .categories("admin", "dangerous")
                        .tips(Tip.NONDETERMINISTIC)
                        .handler(call ->
                                call.reply().integer(started.get().rdbSaver.lastSave())),
                SERVER.command("BGREWRITEAOF", "")
                        .summary("Replaces the append-only file by a compact one, in the background.")
                        .arity(1)
                        .flags(ADMIN, NO_SCRIPT, NO_ASYNC_LOADING, LONG_RUNNING)
                        .scope(Scope.SERVER)
                        .handler(call -> rewrite(call, started.get())),
                SERVER.command("BACKUP", "")
                        .summary("Makes a backup in the background, and returns its folder when it is complete.")
                        .arity(1)
                        .flags(ADMIN, NO_SCRIPT, NO_ASYNC_LOADING, NO_MULTI)
                        .scope(Scope.SERVER)
                        .handler(call -> backUp(call, started.get())),
                Family.of("generic", "connection")
                        .command("WAITAOF", "numlocal:integer numreplicas:integer timeout:integer")
                        .summary("Waits until the connection's writes have been synced to the append-only file.")
                        .arity(4)
                        .flags(BLOCKING)
                        .tips(Tip.ALL_SHARDS, Tip.MINIMUM)
                        .handler(call -> awaitSync(call, started.get())));
    }

    private static void save(Call call, SaveScheduler scheduler) {
        requireNoSave(scheduler);
        attempt(scheduler::saveNow);
        call.reply().ok();
    }

    private static void saveInBackground(Call call, SaveScheduler scheduler) {
        if (call.count() == 2 && call.is(1, "CANCEL")) {
            cancelSave(call, scheduler);
            return;
        }
        boolean mayWait = call.count() == 2 && call.is(1, "SCHEDULE");
        if (call.count() > 1 && !mayWait) {
            throw CommandException.syntax();
        }
        requireNoSave(scheduler);
        // Checkpoints follow each other closely, and end soon.
        boolean makesCheckpoint = scheduler.context.jobs().isRunning(scheduler.appendOnly)
                && !scheduler.appendOnly.checkpointed().isEmpty();
        if (!mayWait
                && !makesCheckpoint
                && call.canBlock()
                && !scheduler.context.jobs().isIdle()) {
            throw new CommandException("ERR Another child process is active (AOF?): can't BGSAVE right now. Use BGSAVE"
                    + " SCHEDULE in order to schedule a BGSAVE whenever possible.");
        }
        startOrSchedule(call, scheduler, scheduler.rdbSaver, "Background saving");
    }

    private static void cancelSave(Call call, SaveScheduler scheduler) {
        boolean wasScheduled = scheduler.unschedule(scheduler.rdbSaver);
        if (scheduler.context.jobs().cancel(scheduler.rdbSaver)) {
            call.reply().status("Background saving cancelled");
        } else if (wasScheduled) {
            call.reply().status("Scheduled background saving cancelled");
        } else {
            throw new CommandException("ERR Background saving is currently not in progress or scheduled");
        }
    }

    private static void rewrite(Call call, SaveScheduler scheduler) {
        if (scheduler.context.jobs().isRunning(scheduler.appendOnly)) {
            throw new CommandException("ERR Background append only file rewriting already in progress");
        }
        startOrSchedule(call, scheduler, scheduler.appendOnly, "Background append only file rewriting");
    }

    private static void backUp(Call call, SaveScheduler scheduler) {
        call.replyLater(scheduler.backups.next().handle((folder, failure) -> reply -> {
            if (failure == null) {
                reply.bulk(Bytes.of(folder.toString()));
            } else {
                reply.error("ERR the backup failed: "
                        + (failure instanceof IOException cause ? FileErrors.describe(cause) : failure));
            }
        }));
        scheduler.schedule(scheduler.backups);
    }

    /** A snapshot from within a transaction would hold half of it. */
    private static void startOrSchedule(Call call, SaveScheduler scheduler, Job.Factory kind, String what) {
        attempt(() -> {
            if (call.canBlock() && scheduler.start(kind)) {
                call.reply().status(what + " started");
            } else {
                scheduler.schedule(kind);
                call.reply().status(what + " scheduled");
            }
        });
    }

    private static void awaitSync(Call call, SaveScheduler scheduler) {
        boolean local = call.integerIn(1, 0, 1) == 1;
        long replicas = call.integerIn(2, 0, Long.MAX_VALUE, CommandException.NOT_POSITIVE);
        long timeout = call.integer(3, "ERR timeout is not an integer or out of range");
        if (timeout < 0 || timeout > Long.MAX_VALUE - call.now()) {
            throw new CommandException(timeout < 0 ? "ERR timeout is negative" : "ERR timeout is out of range");
        }
        if (call.server().isReplica()) {
            throw new CommandException("ERR WAITAOF cannot be used with replica instances. Please also note that"
                    + " writes to replicas are just local and are not propagated.");
        }
        Setting<Boolean> enabled = scheduler.context.settings().appendOnly;
        String disabled = "ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.";
        if (local && !enabled.get()) {
            throw new CommandException(disabled);
        }
        long position = SystemSession.of(call).writtenUpTo();
        BooleanSupplier synced = () -> scheduler.appendOnly.hasSynced(position);
        IntSupplier copies = () -> scheduler
                .replicator()
                .map(replicator -> replicator.countSynced(position))
                .orElse(0);
        BooleanSupplier over =
                () -> (local && !enabled.get()) || (copies.getAsInt() >= replicas && (!local || synced.getAsBoolean()));
        Consumer<Reply> answer = reply -> {
            if (local && !enabled.get()) {
                reply.error(disabled);
                return;
            }
            reply.array(2);
            reply.oneOrZero(synced.getAsBoolean());
            reply.integer(copies.getAsInt());
        };
        if (over.getAsBoolean() || !call.canBlock()) {
            answer.accept(call.reply());
            return;
        }
        Optional.ofNullable(scheduler.appendOnly.log()).ifPresent(log -> log.syncSoon(position));
        if (replicas > 0) {
            scheduler.replicator().ifPresent(Persistence.Replicator::askReplicas);
        }
        call.replyLater(scheduler.waits.await(over, timeout, answer));
    }

    private static void requireNoSave(SaveScheduler scheduler) {
        if (scheduler.context.jobs().isRunning(scheduler.rdbSaver)) {
            throw new CommandException("ERR Background save already in progress");
        }
    }

    /** Turns a failure of the disk into the command's error. */
    static void attempt(IoAction action) {
        try {
            action.run();
        } catch (IOException e) {
            LOG.error("A command failed on the data files: {}", FileErrors.describe(e));
            throw new CommandException("ERR " + FileErrors.describe(e));
        }
    }
}
