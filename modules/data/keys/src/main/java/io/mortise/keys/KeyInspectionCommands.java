package io.mortise.keys;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.KeyFlag.READ;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Tip;
import io.mortise.api.keyspace.KeyDetails;
import java.util.List;
import java.util.function.BiConsumer;

/** {@code TYPE} and {@code OBJECT}. Neither counts as an access to the key for eviction. */
final class KeyInspectionCommands {
    private KeyInspectionCommands() {}

    static List<Command> commands() {
        return List.of(TYPE, OBJECT_ENCODING, OBJECT_IDLETIME, OBJECT_REFCOUNT, OBJECT_FREQ);
    }

    private static final Command TYPE = Family.GENERIC
            .command("TYPE", "key")
            .summary("Returns the type of a key's value.")
            .arity(2)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ))
            .handler(KeyInspectionCommands::type);

    private static void type(Call call) {
        String name = call.keyspace().typeName(call.key(1));
        call.reply().status(name == null ? "none" : name);
    }

    private static final Command OBJECT_ENCODING = object(
            "OBJECT ENCODING",
            "Returns Redis's name for the form in which a value is stored.",
            (reply, details) -> reply.bulk(details.encoding()));

    private static final Command OBJECT_IDLETIME = object(
            "OBJECT IDLETIME",
            "Returns the seconds since a key was last used.",
            (reply, details) -> replyWithUse(reply, details, false, "selected, idle time"));

    private static final Command OBJECT_REFCOUNT = object(
            "OBJECT REFCOUNT",
            "Returns 1 for a key that exists, since keys never share a value.",
            (reply, details) -> reply.integer(1));

    private static final Command OBJECT_FREQ = object(
            "OBJECT FREQ",
            "Returns the logarithmic count of a key's uses, under an LFU policy.",
            (reply, details) -> replyWithUse(reply, details, true, "not selected, access frequency"));

    private static void replyWithUse(Reply reply, KeyDetails details, boolean counted, String otherwise) {
        if (details.isCounted() != counted) {
            throw new CommandException("ERR An LFU maxmemory policy is " + otherwise + " not tracked."
                    + " Please note that when switching between policies at runtime"
                    + " LRU and LFU data will take some time to adjust.");
        }
        reply.integer(details.use());
    }

    /** A subcommand that replies with null for a missing key. */
    private static Command object(String name, String summary, BiConsumer<Reply, KeyDetails> answer) {
        return Family.GENERIC
                .command(name, "key")
                .summary(summary)
                .arity(3)
                .flags(READ_ONLY)
                .keys(KeySpec.at(2, READ))
                .tips(Tip.NONDETERMINISTIC)
                .handler(call -> {
                    KeyDetails details = call.keyspace().details(call.key(2));
                    if (details == null) {
                        call.reply().nil();
                    } else {
                        answer.accept(call.reply(), details);
                    }
                });
    }
}
