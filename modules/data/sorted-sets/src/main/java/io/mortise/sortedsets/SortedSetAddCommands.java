package io.mortise.sortedsets;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.value.SortedSetValue;
import java.util.List;

/** The commands that add members and change their scores. */
final class SortedSetAddCommands {
    private SortedSetAddCommands() {}

    static List<Command> commands() {
        return List.of(ZADD, ZINCRBY);
    }

    private static final Command ZADD = Family.SORTED_SET
            .command("ZADD", "key [NX | XX] [GT | LT] [CH] [INCR] <score:double member>...")
            .summary("Adds members with their scores, or changes the scores of those that exist.")
            .arity(-4)
            .flags(WRITE, DENY_OOM, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .element(-1)
            .handler(SortedSetAddCommands::add);

    private static void add(Call call) {
        ZaddOptions options = new ZaddOptions(call);
        if (options.increments()) {
            increment(call, options);
            return;
        }
        int first = options.firstScore();
        double[] scores = new double[(call.count() - first) / 2];
        for (int index = 0; index < scores.length; index++) {
            scores[index] = call.decimal(first + 2 * index);
        }
        SortedSetValue set = call.keyspace().sortedSet(call.key(1));
        int counted = 0;
        for (int index = 0; index < scores.length; index++) {
            Bytes member = call.bytes(first + 2 * index + 1);
            double score = scores[index];
            if (!options.isConditional() || options.allows(set.score(member), score)) {
                double before = set.put(member, score);
                if (Double.isNaN(before) || (options.countsChanges() && before != score)) {
                    counted++;
                }
            }
        }
        call.reply().integer(counted);
    }

    private static final Command ZINCRBY = Family.SORTED_SET
            .command("ZINCRBY", "key increment:double member")
            .summary("Adds to a member's score, which starts at 0.")
            .arity(4)
            .flags(WRITE, DENY_OOM, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, UPDATE))
            .element(3)
            .handler(call -> increment(call, new ZaddOptions(call)));

    private static void increment(Call call, ZaddOptions options) {
        double increment = call.decimal(options.firstScore());
        Bytes member = call.bytes(options.firstScore() + 1);
        SortedSetValue set = call.keyspace().sortedSet(call.key(1));
        double before = set.score(member);
        double score = Double.isNaN(before) ? increment : before + increment;
        if (!options.allows(before, score)) {
            call.reply().nil();
            return;
        }
        if (Double.isNaN(score)) {
            throw new CommandException("ERR resulting score is not a number (NaN)");
        }
        if (score != before) {
            set.put(member, score);
            call.keyspace().announce(call.key(1), EventClass.SORTED_SET, "zincr");
        }
        call.reply().decimal(score);
    }
}
