package io.mortise.keys;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.INSERT;
import static io.mortise.api.command.KeyFlag.OVERWRITE;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.command.Scope;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import java.util.List;

/** The commands that put a value, with its expiry time, under another name or in another database. */
final class KeyMoveCommands {

    private static final String SAME_KEY = "ERR source and destination objects are the same";

    private KeyMoveCommands() {}

    static List<Command> commands() {
        return List.of(RENAME, RENAMENX, MOVE, COPY);
    }

    private static final Command RENAME = Family.GENERIC
            .command("RENAME", "key newkey:key")
            .summary("Gives a key a new name, replacing whatever had that name.")
            .arity(3)
            .flags(WRITE, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, DELETE), KeySpec.at(2, OVERWRITE, UPDATE))
            .handler(call -> {
                rename(call, true);
                call.reply().ok();
            });

    private static final Command RENAMENX = Family.GENERIC
            .command("RENAMENX", "key newkey:key")
            .summary("Gives a key a new name, unless that name is taken.")
            .arity(3)
            .flags(WRITE, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, DELETE), KeySpec.at(2, OVERWRITE, INSERT))
            .handler(call -> call.reply().oneOrZero(rename(call, false)));

    private static boolean rename(Call call, boolean replace) {
        Keyspace keyspace = call.keyspace();
        Key source = call.key(1);
        Key target = call.key(2);
        if (!keyspace.exists(source)) {
            throw CommandException.noSuchKey();
        }
        if (source.equals(target) || (!replace && keyspace.exists(target))) {
            return false;
        }
        keyspace.move(source, keyspace, target);
        keyspace.announce(source, EventClass.GENERIC, "rename_from");
        keyspace.announce(target, EventClass.GENERIC, "rename_to");
        return true;
    }

    private static final Command MOVE = Family.GENERIC
            .command("MOVE", "key db:integer")
            .summary("Moves a key to another database, unless it exists there.")
            .arity(3)
            .flags(WRITE, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, UPDATE))
            .scope(Scope.SERVER)
            .handler(KeyMoveCommands::move);

    private static void move(Call call) {
        if (call.server().isClustered()) {
            throw CommandException.notInCluster("MOVE");
        }
        Keyspace from = call.keyspace();
        Keyspace to = call.keyspace(call.database(2));
        if (from.index() == to.index()) {
            throw new CommandException(SAME_KEY);
        }
        Key key = call.key(1);
        boolean movable = from.exists(key) && !to.exists(key);
        if (movable) {
            from.move(key, to, key);
            from.announce(key, EventClass.GENERIC, "move_from");
            to.announce(key, EventClass.GENERIC, "move_to");
        }
        call.reply().oneOrZero(movable);
    }

    private static final Command COPY = Family.GENERIC
            .command("COPY", "source:key destination:key [DB destination-db:integer] [REPLACE]")
            .summary("Copies a key, within its database or to another.")
            .arity(-3)
            .flags(WRITE, DENY_OOM, VERBATIM)
            .keys(KeySpec.at(1, READ, ACCESS), KeySpec.at(2, OVERWRITE, UPDATE))
            .scope(request -> request.countFrom(3, argument -> argument.is("DB")) > 0 ? Scope.SERVER : Scope.KEYS)
            .handler(KeyMoveCommands::copy);

    private static void copy(Call call) {
        Keyspace from = call.keyspace();
        Keyspace to = from;
        boolean replace = false;
        for (Options options = call.options(3); options.hasNext(); ) {
            if (options.accept("REPLACE")) {
                replace = true;
            } else if (options.accept("DB", 1)) {
                to = call.keyspace(call.database(options.next()));
            } else {
                throw CommandException.syntax();
            }
        }
        Key source = call.key(1);
        Key target = call.key(2);
        if (from.index() == to.index() && source.equals(target)) {
            throw new CommandException(SAME_KEY);
        }
        boolean copyable = from.exists(source) && (replace || !to.exists(target));
        if (copyable) {
            from.copy(source, to, target);
            to.announce(target, EventClass.GENERIC, "copy_to");
        }
        call.reply().oneOrZero(copyable);
    }
}
