package io.mortise.sets;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.OVERWRITE;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.command.Tip;
import java.util.Collection;
import java.util.List;

/** The commands for the intersection, union and difference of sets. */
final class SetAlgebraCommands {
    private SetAlgebraCommands() {}

    static List<Command> commands() {
        return List.of(SINTER, SUNION, SDIFF, SINTERSTORE, SUNIONSTORE, SDIFFSTORE, SINTERCARD);
    }

    private static final Command SINTER = readCommand("SINTER")
            .summary("Returns the members that are in all the sets.")
            .tips(Tip.UNORDERED)
            .handler(call -> reply(call, new SetOperands(call, 1, call.count()).intersection(Long.MAX_VALUE)));

    private static final Command SUNION = readCommand("SUNION")
            .summary("Returns the members that are in any of the sets.")
            .tips(Tip.UNORDERED)
            .handler(call -> reply(call, new SetOperands(call, 1, call.count()).union()));

    private static final Command SDIFF = readCommand("SDIFF")
            .summary("Returns the members of the first set that are in none of the others.")
            .tips(Tip.UNORDERED)
            .handler(call -> reply(call, new SetOperands(call, 1, call.count()).difference()));

    private static Command.Builder readCommand(String name) {
        return Family.SET.command(name, "key...").arity(-2).flags(READ_ONLY).keys(KeySpec.from(1, READ, ACCESS));
    }

    private static void reply(Call call, Collection<Bytes> members) {
        call.reply().set(members.size());
        members.forEach(call.reply()::bulk);
    }

    private static final Command SINTERSTORE = storeCommand("SINTERSTORE")
            .summary("Stores the members that are in all the sets.")
            .handler(call -> store(call, new SetOperands(call, 2, call.count()).intersection(Long.MAX_VALUE)));

    private static final Command SUNIONSTORE = storeCommand("SUNIONSTORE")
            .summary("Stores the members that are in any of the sets.")
            .handler(call -> store(call, new SetOperands(call, 2, call.count()).union()));

    private static final Command SDIFFSTORE = storeCommand("SDIFFSTORE")
            .summary("Stores the members of the first set that are in none of the others.")
            .handler(call -> store(call, new SetOperands(call, 2, call.count()).difference()));

    private static Command.Builder storeCommand(String name) {
        return Family.SET
                .command(name, "destination:key key...")
                .arity(-3)
                .flags(WRITE, DENY_OOM, VERBATIM)
                .keys(KeySpec.at(1, OVERWRITE, UPDATE), KeySpec.from(2, READ, ACCESS));
    }

    private static void store(Call call, Collection<Bytes> members) {
        call.requireRoomToStore(members);
        // The members may be views of the destination.
        List<Bytes> copies = members.stream().map(Bytes::copy).toList();
        call.keyspace().delete(call.key(1));
        copies.forEach(call.keyspace().members(call.key(1))::add);
        call.reply().integer(copies.size());
    }

    private static final Command SINTERCARD = Family.SET
            .command("SINTERCARD", "numkeys:integer key... [LIMIT limit:integer]")
            .summary("Counts the members that are in all the sets, up to a limit.")
            .arity(-3)
            .flags(READ_ONLY)
            .keys(KeySpec.counted(1, READ, ACCESS))
            .handler(SetAlgebraCommands::countIntersection);

    private static void countIntersection(Call call) {
        long keys = call.integerIn(1, 1, Long.MAX_VALUE, "ERR numkeys should be greater than 0");
        if (keys > call.count() - 2) {
            throw new CommandException("ERR Number of keys can't be greater than number of args");
        }
        int end = 2 + (int) keys;
        long limit = 0;
        for (Options options = call.options(end); options.hasNext(); ) {
            if (!options.accept("LIMIT", 1)) {
                throw CommandException.syntax();
            }
            limit = call.integerIn(options.next(), 0, Long.MAX_VALUE, "ERR LIMIT can't be negative");
        }
        call.reply()
                .integer(new SetOperands(call, 2, end)
                        .intersection(limit == 0 ? Long.MAX_VALUE : limit)
                        .size());
    }
}
