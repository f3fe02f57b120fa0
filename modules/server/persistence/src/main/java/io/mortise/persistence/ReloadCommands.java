package io.mortise.persistence;

import static io.mortise.api.command.Flag.ADMIN;
import static io.mortise.api.command.Flag.LONG_RUNNING;
import static io.mortise.api.command.Flag.NO_MULTI;
import static io.mortise.api.command.Flag.NO_SCRIPT;
import static io.mortise.api.command.Flag.STALE;

import io.mortise.api.Saving;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.persistence.aof.Manifest;
import io.mortise.rdb.RdbChecker;
import io.mortise.rdb.RdbLoader;
import io.mortise.rdb.RdbReader;
import io.mortise.spi.SystemCall;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.Worker;
import java.io.IOException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** The subcommands of {@code DEBUG} that save the data and load it again. */
final class ReloadCommands {
    private final Supplier<SaveScheduler> started;

    ReloadCommands(Supplier<SaveScheduler> started) {
        this.started = started;
    }

    List<Command> commands() {
        return List.of(
                declare("DEBUG RELOAD", "[MERGE] [NOFLUSH] [NOSAVE]")
                        .summary("Saves the dump, and replaces the data by what that holds.")
                        .arity(-2)
                        .handler(call -> handle(call, () -> reload(call, started.get()))),
                declare("DEBUG LOADAOF", "")
                        .summary("Replaces the data by what the append-only file holds.")
                        .arity(2)
                        .handler(call -> handle(call, () -> loadAof(call, started.get()))));
    }

    private static Command.Builder declare(String name, String syntax) {
        return Family.SERVER
                .command(name, syntax)
                .flags(Flag.DEBUGGING, ADMIN, NO_SCRIPT, STALE, NO_MULTI, LONG_RUNNING)
                .scope(Scope.SERVER);
    }

    private void handle(Call call, IoAction action) {
        synchronized (started.get().context.jobs()) {
            SaveCommands.attempt(action);
        }
        call.reply().ok();
    }

    private static void reload(Call call, SaveScheduler scheduler) throws IOException {
        Set<String> options = options(call);
        if (options.contains("NOSAVE")) {
            try (SeekableByteChannel rdbFile = Files.newByteChannel(scheduler.context.folder().rdbFile)) {
                RdbChecker.check(new RdbReader(
                        rdbFile, scheduler.context.settings().checksum.get()));
            }
            scheduler.appendOnly.invalidate();
        } else {
            scheduler.saveNow();
        }
        // Expired keys are loaded too, so that their deletion is journalled.
        Set<RdbLoader.Option> merging = options.contains("MERGE") ? Set.of(RdbLoader.Option.REPLACE) : Set.of();
        replace(call, scheduler, !options.contains("NOFLUSH"), loader -> loader.loadRdbFile(merging));
        createAofIfNeeded(scheduler);
    }

    private static Set<String> options(Call call) {
        Set<String> options = new HashSet<>();
        for (int position = 2; position < call.count(); position++) {
            options.add(call.bytes(position).toString().toUpperCase(Locale.ROOT));
        }
        if (!Set.of("MERGE", "NOFLUSH", "NOSAVE").containsAll(options)) {
            throw new CommandException("ERR DEBUG RELOAD only supports the MERGE, NOFLUSH and NOSAVE options.");
        }
        return options;
    }

    private static void loadAof(Call call, SaveScheduler scheduler) throws IOException {
        createAofIfNeeded(scheduler);
        scheduler.appendOnly.sync();
        Manifest manifest = scheduler.context.folder().readManifest();
        List<Path> files = RdbAofPrecedence.aofFiles(scheduler.context.folder(), manifest);
        if (files.isEmpty()) {
            throw new CommandException("ERR there is no append-only file");
        }
        replace(call, scheduler, true, loader -> loader.loadAof(files, manifest));
    }

    private static void createAofIfNeeded(SaveScheduler scheduler) throws IOException {
        if (scheduler.appendOnly.needsFirstRewrite()) {
            scheduler.context.jobs().cancel(scheduler.rdbSaver);
            scheduler.context.jobs().runNow(scheduler.appendOnly);
        }
    }

    /** If loading fails, the server is left with a part of the data, which it must not save over the whole. */
    private static void replace(Call call, SaveScheduler scheduler, boolean empties, Loading loading)
            throws IOException {
        SystemServer server = SystemServer.of(call);
        try (Worker worker = SystemCall.of(call).worker(Worker.Purpose.REPLAY)) {
            if (empties) {
                worker.apply(inner -> IntStream.range(0, call.server().databaseCount())
                        .forEach(database -> inner.keyspace(database).clear()));
                server.replaceStates(Map.of());
            }
            loading.load(new DataLoader(scheduler.context, worker, scheduler.progress));
        } catch (IOException e) {
            if (empties) {
                scheduler.suspend();
                server.shutDown(Saving.NEVER, true);
            }
            throw e;
        } finally {
            scheduler.progress.end();
        }
    }

    private interface Loading {
        void load(DataLoader loader) throws IOException;
    }
}
