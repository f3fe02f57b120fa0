package io.mortise.rdb.commands;

import static io.mortise.api.command.Flag.ADMIN;
import static io.mortise.api.command.Flag.DEBUGGING;
import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.LONG_RUNNING;
import static io.mortise.api.command.Flag.NO_SCRIPT;
import static io.mortise.api.command.Flag.STALE;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Scope;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.ValueType;
import io.mortise.spi.SystemServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** {@code DEBUG DIGEST} and {@code DEBUG DIGEST-VALUE}. */
final class DigestCommands {

    private DigestCommands() {}

    static List<Command> commands() {
        return List.of(
                debug("DEBUG", "")
                        .summary("Groups the commands for tests, which enable-debug-command allows.")
                        .arity(-2)
                        .handler(call -> {
                            throw CommandException.wrongArity(call.command());
                        }),
                debug("DEBUG DIGEST", "")
                        .summary("Returns a digest of all keys and values, equal to that of Redis for the same data.")
                        .arity(2)
                        .flags(LONG_RUNNING)
                        .handler(DigestCommands::digestAll),
                debug("DEBUG DIGEST-VALUE", "[name...]")
                        .summary("Returns a digest of each key's value.")
                        .arity(-2)
                        .handler(DigestCommands::digestValues));
    }

    static Command.Builder debug(String name, String syntax) {
        return Family.SERVER
                .command(name, syntax)
                .flags(ADMIN, NO_SCRIPT, LOADING, STALE, DEBUGGING)
                .scope(Scope.SERVER);
    }

    private static void digestAll(Call call) {
        DataDigest all = new DataDigest();
        int[] current = {-1};
        try {
            SystemServer.of(call).snapshots().visitAll((database, name, type, value, expiresAt) -> {
                if (database != current[0]) {
                    current[0] = database;
                    all.mix(database);
                }
                all.add(all.fresh().mix(name).mixValue(type, value, expiresAt, SystemServer.of(call)::dataType));
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        call.reply().status(all.toString());
    }

    private static void digestValues(Call call) {
        Keyspace keyspace = call.keyspace();
        call.reply().array(call.count() - 2L);
        for (int position = 2; position < call.count(); position++) {
            Key key = call.key(call.bytes(position));
            ValueType type = keyspace.type(key);
            DataDigest digest = new DataDigest();
            if (type != null) {
                digest.mixValue(
                        type,
                        DumpCommand.value(keyspace, key, type),
                        keyspace.expiresAt(key),
                        SystemServer.of(call)::dataType);
            }
            call.reply().status(digest.toString());
        }
    }
}
