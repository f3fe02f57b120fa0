package io.mortise.strings;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.REMOVE;
import static io.mortise.api.command.KeyFlag.VARIABLE_FLAGS;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ValueType;
import java.util.List;

/** The commands that delete a key only if its value meets a condition. Clients use them to release a lock. */
final class ConditionalDeleteCommands {
    private ConditionalDeleteCommands() {}

    static List<Command> commands() {
        return List.of(DELEX, DELIFEQ);
    }

    private static final Command DELEX = Family.STRING
            .command("DELEX", "key [" + WriteCondition.COMPARISON_SYNTAX + "]")
            .summary("Deletes a key, if its string meets the condition.")
            .arity(-2)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, DELETE, VARIABLE_FLAGS))
            .variableFlags(request -> List.of(request.count() > 2 ? READ_WRITE : REMOVE, DELETE))
            .handler(ConditionalDeleteCommands::deleteOnCondition);

    private static void deleteOnCondition(Call call) {
        if (call.count() != 2 && call.count() != 4) {
            throw CommandException.wrongArity(call.command());
        }
        deleteIf(call, call.count() == 2 || meetsCondition(call));
    }

    private static boolean meetsCondition(Call call) {
        Key key = call.key(1);
        ValueType type = call.keyspace().type(key);
        if (type == null) {
            call.keyspace().announce(key, EventClass.MISS, "keymiss");
            return false;
        }
        if (type != ValueType.STRING) {
            throw new CommandException("ERR Key should be of string type if conditions are specified");
        }

        WriteCondition condition = new WriteCondition();
        if (!condition.acceptComparison(call.options(2))) {
            throw new CommandException("ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE");
        }
        return condition.holds(call, key);
    }

    private static final Command DELIFEQ = Family.STRING
            .command("DELIFEQ", "key value")
            .summary("Deletes a key, if it holds the given string.")
            .arity(3)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, REMOVE, DELETE))
            .handler(call -> deleteIf(call, WriteCondition.isStored(call.keyspace(), call.key(1), call.bytes(2))));

    private static void deleteIf(Call call, boolean allowed) {
        call.reply().oneOrZero(allowed && call.keyspace().delete(call.key(1)));
    }
}
