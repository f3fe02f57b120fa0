package io.mortise.sortedsets;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.ONE_CHANGE;
import static io.mortise.api.command.Flag.READ_ONLY;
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
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The commands for the union, intersection and difference of sorted sets. The inputs may also be plain sets. */
final class SortedSetAlgebraCommands {
    private static final String KEYS = "numkeys:integer key...";
    private static final String SCORED_KEYS =
            KEYS + " [WEIGHTS weight:double...] [AGGREGATE <SUM | MIN | MAX | COUNT>]";

    private SortedSetAlgebraCommands() {}

    static List<Command> commands() {
        return List.of(ZUNION, ZINTER, ZDIFF, ZUNIONSTORE, ZINTERSTORE, ZDIFFSTORE, ZINTERCARD);
    }

    private static final Command ZUNION = readCommand("ZUNION", SCORED_KEYS + " [WITHSCORES]")
            .summary("Returns the members that are in any of the sorted sets, with merged scores.")
            .handler(call -> reply(call, SortedSetOperands::acceptScoring, SortedSetOperands::union));

    private static final Command ZINTER = readCommand("ZINTER", SCORED_KEYS + " [WITHSCORES]")
            .summary("Returns the members that are in all the sorted sets, with merged scores.")
            .handler(call -> reply(call, SortedSetOperands::acceptScoring, SortedSetOperands::intersection));

    private static final Command ZDIFF = readCommand("ZDIFF", KEYS + " [WITHSCORES]")
            .summary("Returns the members of the first sorted set that are in none of the others.")
            .handler(call -> reply(call, inputs -> false, SortedSetOperands::difference));

    private static Command.Builder readCommand(String name, String syntax) {
        return Family.SORTED_SET
                .command(name, syntax)
                .arity(-3)
                .flags(READ_ONLY)
                .keys(KeySpec.counted(1, READ, ACCESS));
    }

    private static void reply(
            Call call,
            Predicate<SortedSetOperands> acceptOption,
            Function<SortedSetOperands, ScoredMembers> operation) {
        SortedSetOperands inputs = new SortedSetOperands(call, 1);
        boolean withScores = false;
        for (Options options = inputs.options(); options.hasNext(); ) {
            if (options.accept("WITHSCORES")) {
                withScores = true;
            } else if (!acceptOption.test(inputs)) {
                throw CommandException.syntax();
            }
        }
        operation.apply(inputs).reply(call.reply(), withScores);
    }

    private static final Command ZUNIONSTORE = storeCommand("ZUNIONSTORE", SCORED_KEYS)
            .summary("Stores the members that are in any of the sorted sets, with merged scores.")
            .handler(call -> store(call, SortedSetOperands::acceptScoring, SortedSetOperands::union));

    private static final Command ZINTERSTORE = storeCommand("ZINTERSTORE", SCORED_KEYS)
            .summary("Stores the members that are in all the sorted sets, with merged scores.")
            .handler(call -> store(call, SortedSetOperands::acceptScoring, SortedSetOperands::intersection));

    private static final Command ZDIFFSTORE = storeCommand("ZDIFFSTORE", KEYS)
            .summary("Stores the members of the first sorted set that are in none of the others.")
            .handler(call -> store(call, inputs -> false, SortedSetOperands::difference));

    private static Command.Builder storeCommand(String name, String syntax) {
        return Family.SORTED_SET
                .command(name, "destination:key " + syntax)
                .arity(-4)
                .flags(WRITE, DENY_OOM, ONE_CHANGE)
                .keys(KeySpec.at(1, OVERWRITE, UPDATE), KeySpec.counted(2, READ, ACCESS));
    }

    private static void store(
            Call call,
            Predicate<SortedSetOperands> acceptOption,
            Function<SortedSetOperands, ScoredMembers> operation) {
        SortedSetOperands inputs = new SortedSetOperands(call, 2);
        while (inputs.options().hasNext()) {
            if (!acceptOption.test(inputs)) {
                throw CommandException.syntax();
            }
        }
        ScoredMembers result = operation.apply(inputs);
        if (result.size() == 0 || inputs.needsRedis8()) {
            result.store(call); // The journal gets the changes.
        } else {
            List<Bytes> request = IntStream.range(0, call.count())
                    .mapToObj(
                            position -> position == 0 ? Bytes.of(call.command().name()) : call.bytes(position))
                    .toList();
            call.journalAs(request, () -> result.store(call));
        }
    }

    private static final Command ZINTERCARD = readCommand("ZINTERCARD", KEYS + " [LIMIT limit:integer]")
            .summary("Counts the members that are in all the sorted sets, up to a limit.")
            .handler(SortedSetAlgebraCommands::countIntersection);

    private static void countIntersection(Call call) {
        SortedSetOperands inputs = new SortedSetOperands(call, 1);
        long limit = 0;
        for (Options options = inputs.options(); options.hasNext(); ) {
            if (!options.accept("LIMIT", 1)) {
                throw CommandException.syntax();
            }
            limit = call.integerIn(options.next(), 0, Long.MAX_VALUE, "ERR LIMIT can't be negative");
        }
        call.reply().integer(inputs.intersectionSize(limit == 0 ? Long.MAX_VALUE : limit));
    }
}
