package io.mortise.keys;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import java.util.List;
import java.util.stream.IntStream;

/** The commands that count, empty and exchange whole databases. */
final class DatabaseCommands {
    private DatabaseCommands() {}

    static List<Command> commands() {
        return List.of(DBSIZE, FLUSHDB, FLUSHALL, SWAPDB);
    }

    private static final Command DBSIZE = Family.SERVER
            .command("DBSIZE", "")
            .summary("Counts the keys in the database.")
            .arity(1)
            .flags(READ_ONLY, FAST)
            .categories("keyspace")
            .scope(Scope.CONCURRENT)
            .tips(Tip.ALL_SHARDS, Tip.SUM)
            .handler(call -> call.reply().integer(call.keyspace().size()));

    private static final Command FLUSHDB = flushCommand("FLUSHDB")
            .summary("Deletes every key in the database.")
            .tips(Tip.ALL_SHARDS, Tip.ALL_SUCCEEDED)
            .handler(call -> flush(call, IntStream.of(call.keyspace().index())));

    private static final Command FLUSHALL = flushCommand("FLUSHALL")
            .summary("Deletes every key in every database.")
            .tips(Tip.ALL_SHARDS, Tip.ALL_SUCCEEDED)
            .handler(call -> {
                flush(call, IntStream.range(0, call.server().databaseCount()));
                call.server().announceEmptied(call);
            });

    private static Command.Builder flushCommand(String name) {
        return Family.SERVER
                .command(name, "[ASYNC | SYNC]")
                .arity(-1)
                .flags(WRITE, VERBATIM)
                .categories("keyspace", "dangerous")
                .scope(Scope.SERVER);
    }

    /**
     * {@code SYNC} and {@code ASYNC} do the same: the keys disappear at once, and the engine frees their memory later.
     */
    private static void flush(Call call, IntStream databases) {
        if (call.count() > 2 || (call.count() == 2 && !call.is(1, "ASYNC") && !call.is(1, "SYNC"))) {
            throw CommandException.syntax();
        }
        databases.forEach(index -> call.keyspace(index).clear());
        call.reply().ok();
    }

    private static final Command SWAPDB = Family.SERVER
            .command("SWAPDB", "index1:integer index2:integer")
            .summary("Exchanges the contents of two databases, for every client.")
            .arity(3)
            .flags(WRITE, FAST, VERBATIM)
            .categories("keyspace", "dangerous")
            .scope(Scope.SERVER)
            .handler(DatabaseCommands::swap);

    private static void swap(Call call) {
        if (call.server().isClustered()) {
            throw CommandException.notInCluster("SWAPDB");
        }
        // As in Redis, both arguments are parsed before either range is checked.
        call.integerIn(1, Integer.MIN_VALUE, Integer.MAX_VALUE, "ERR invalid first DB index");
        call.integerIn(2, Integer.MIN_VALUE, Integer.MAX_VALUE, "ERR invalid second DB index");
        call.keyspace(call.database(1)).swapWith(call.keyspace(call.database(2)));
        call.reply().ok();
    }
}
