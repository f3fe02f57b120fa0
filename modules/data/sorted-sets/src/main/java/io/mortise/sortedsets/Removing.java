package io.mortise.sortedsets;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.READ_WRITE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.value.SortedSetValue;
import java.util.List;

/** The commands that remove members, by name or by range. */
final class Removing {
    private Removing() {}

    static List<Command> commands() {
        return List.of(ZREM, ZREMRANGEBYRANK, ZREMRANGEBYSCORE, ZREMRANGEBYLEX);
    }

    private static final Command ZREM = Family.SORTED_SET
            .command("ZREM", "key member...")
            .summary("Removes members, and counts those that were there.")
            .arity(-3)
            .flags(WRITE, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, DELETE))
            .handler(Removing::remove);

    private static void remove(Call call) {
        SortedSetValue set = call.keyspace().sortedSet(call.key(1));
        call.reply().integer(call.countFrom(2, set::remove));
    }

    private static final Command ZREMRANGEBYRANK = ranged("ZREMRANGEBYRANK", "key start:integer stop:integer")
            .summary("Removes the members within a range of ranks.")
            .handler(call -> removeRange(call, Interval.ofRanks(call, 2, 3, Direction.ASCENDING)));

    private static final Command ZREMRANGEBYSCORE = ranged("ZREMRANGEBYSCORE", "key min:double max:double")
            .summary("Removes the members within a range of scores.")
            .handler(call -> removeRange(call, Interval.ofScores(call, 2, 3)));

    private static final Command ZREMRANGEBYLEX = ranged("ZREMRANGEBYLEX", "key min max")
            .summary("Removes the members within a range of names, where all scores are equal.")
            .handler(Removing::removeNames);

    /** Where the scores differ, the members of a range of names depend on how the set is stored. Ranks do not. */
    private static void removeNames(Call call) {
        Interval names = Interval.ofNames(call, 2, 3);
        Span span = names.in(call.keyspace().sortedSet(call.key(1)));
        call.restate(span.asRanks(Bytes.of("ZREMRANGEBYRANK"), call.bytes(1)));
        removeRange(call, set -> span);
    }

    private static Command.Builder ranged(String name, String syntax) {
        return Family.SORTED_SET
                .command(name, syntax)
                .arity(4)
                .flags(WRITE, VERBATIM)
                .keys(KeySpec.at(1, READ_WRITE, DELETE));
    }

    private static void removeRange(Call call, Interval interval) {
        SortedSetValue set = call.keyspace().sortedSet(call.key(1));
        Span span = interval.in(set);
        span.removeFrom(set);
        call.reply().integer(span.count());
    }
}
