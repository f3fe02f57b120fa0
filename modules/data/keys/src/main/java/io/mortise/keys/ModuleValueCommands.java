package io.mortise.keys;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Scope;
import io.mortise.api.value.ModuleValue;
import java.util.List;

/**
 * The commands in which the journal spells changes to plug-ins' data types and persistent states. With these, a server
 * loads and replicates a plug-in's data without the plug-in. Clients may not send them, because they would bypass the
 * plug-in's checks.
 */
final class ModuleValueCommands {

    private ModuleValueCommands() {}

    static List<Command> commands() {
        return List.of(
                onKey("MODULEVALUE.SET", "key tag field value", "sets a field of a plug-in's value.")
                        .arity(5)
                        .handler(journalOnly(call -> tagged(call).put(call.bytes(3), call.bytes(4)))),
                onKey(
                                "MODULEVALUE.SETRANGE",
                                "key tag field offset:integer bytes",
                                "overwrites a part of such a field.")
                        .arity(6)
                        .handler(journalOnly(call -> tagged(call)
                                .write(call.bytes(3), (int) call.integerIn(4, 0, Integer.MAX_VALUE), call.bytes(5)))),
                onKey("MODULEVALUE.DEL", "key field...", "removes fields of a plug-in's value.")
                        .arity(-3)
                        .handler(journalOnly(call -> call.countFrom(2, value(call)::remove))),
                onKey("MODULEVALUE.DELRANGE", "key rank:integer count:integer", "removes such fields by rank.")
                        .arity(4)
                        .handler(journalOnly(call -> value(call).removeRange(call.integer(2), call.integer(3)))),
                declare("MODULESTATE.SET", "state entry [value]", "sets or deletes an entry of a plug-in's state.")
                        .arity(-3)
                        .scope(Scope.SERVER)
                        .handler(journalOnly(call -> call.putState(
                                call.bytes(1).toString(),
                                call.bytes(2).toString(),
                                call.count() > 3 ? call.bytes(3) : null))));
    }

    private static Command.Builder declare(String name, String syntax, String effect) {
        return Family.GENERIC
                .command(name, syntax)
                .summary("In the AOF and the replication stream, " + effect)
                .flags(Flag.WRITE, Flag.NO_SCRIPT, Flag.VERBATIM)
                .event(Command.NO_EVENT);
    }

    private static Command.Builder onKey(String name, String syntax, String effect) {
        return declare(name, syntax, effect).keys(KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.UPDATE));
    }

    private static Handler journalOnly(Handler change) {
        return call -> {
            if (!call.isRepeat()) {
                throw new CommandException("ERR only the AOF or a primary may send '"
                        + call.command().name() + "'");
            }
            change.handle(call);
            call.reply().ok();
        };
    }

    private static ModuleValue value(Call call) {
        return call.keyspace().moduleValue(call.key(1));
    }

    private static ModuleValue tagged(Call call) {
        ModuleValue value = value(call);
        value.setTag(call.bytes(2));
        return value;
    }
}
