package io.mortise.sortedsets;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.OVERWRITE;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** The commands that unite, intersect and subtract sorted sets. They take plain sets as inputs too. */
final class Algebra {
    private static final String KEYS = "numkeys:integer key...";
    private static final String SCORED_KEYS = KEYS + " [WEIGHTS weight:double...] [AGGREGATE <SUM | MIN | MAX>]";

    private Algebra() {}

    static List<Command> commands() {
        return List.of(ZUNION, ZINTER, ZDIFF, ZUNIONSTORE, ZINTERSTORE, ZDIFFSTORE, ZINTERCARD);
    }

    private static final Command ZUNION = reading("ZUNION", SCORED_KEYS + " [WITHSCORES]")
            .summary("Returns the members that are in any of the sorted sets, with merged scores.")
            .handler(call -> reply(call, Combination::acceptScoring, Combination::union));

    private static final Command ZINTER = reading("ZINTER", SCORED_KEYS + " [WITHSCORES]")
            .summary("Returns the members that are in all the sorted sets, with merged scores.")
            .handler(call -> reply(call, Combination::acceptScoring, Combination::intersection));

    private static final Command ZDIFF = reading("ZDIFF", KEYS + " [WITHSCORES]")
            .summary("Returns the members of the first sorted set that are in none of the others.")
            .handler(call -> reply(call, combination -> false, Combination::difference));

    private static Command.Builder reading(String name, String syntax) {
        return Family.SORTED_SET
                .command(name, syntax)
                .arity(-3)
                .flags(READ_ONLY)
                .keys(KeySpec.counted(1, READ, ACCESS));
    }

    private static void reply(Call call, Predicate<Combination> acceptOption, Function<Combination, Result> operation) {
        Combination combination = new Combination(call, 1);
        boolean withScores = false;
        for (Options options = combination.options(); options.hasNext(); ) {
            if (options.accept("WITHSCORES")) {
                withScores = true;
            } else if (!acceptOption.test(combination)) {
                throw CommandException.syntax();
            }
        }
        operation.apply(combination).reply(call.reply(), withScores);
    }

    private static final Command ZUNIONSTORE = storing("ZUNIONSTORE", SCORED_KEYS)
            .summary("Stores the members that are in any of the sorted sets, with merged scores.")
            .handler(call -> store(call, Combination::acceptScoring, Combination::union));

    private static final Command ZINTERSTORE = storing("ZINTERSTORE", SCORED_KEYS)
            .summary("Stores the members that are in all the sorted sets, with merged scores.")
            .handler(call -> store(call, Combination::acceptScoring, Combination::intersection));

    private static final Command ZDIFFSTORE = storing("ZDIFFSTORE", KEYS)
            .summary("Stores the members of the first sorted set that are in none of the others.")
            .handler(call -> store(call, combination -> false, Combination::difference));

    private static Command.Builder storing(String name, String syntax) {
        return Family.SORTED_SET
                .command(name, "destination:key " + syntax)
                .arity(-4)
                .flags(WRITE, DENY_OOM, VERBATIM)
                .keys(KeySpec.at(1, OVERWRITE, UPDATE), KeySpec.counted(2, READ, ACCESS));
    }

    private static void store(Call call, Predicate<Combination> acceptOption, Function<Combination, Result> operation) {
        Combination combination = new Combination(call, 2);
        while (combination.options().hasNext()) {
            if (!acceptOption.test(combination)) {
                throw CommandException.syntax();
            }
        }
        operation.apply(combination).store(call);
    }

    private static final Command ZINTERCARD = reading("ZINTERCARD", KEYS + " [LIMIT limit:integer]")
            .summary("Counts the members that are in all the sorted sets, up to a limit.")
            .handler(Algebra::countIntersection);

    private static void countIntersection(Call call) {
        Combination combination = new Combination(call, 1);
        long limit = 0;
        for (Options options = combination.options(); options.hasNext(); ) {
            if (!options.accept("LIMIT", 1)) {
                throw CommandException.syntax();
            }
            limit = call.integerIn(options.next(), 0, Long.MAX_VALUE, "ERR LIMIT can't be negative");
        }
        call.reply().integer(combination.intersectionSize(limit == 0 ? Long.MAX_VALUE : limit));
    }
}
