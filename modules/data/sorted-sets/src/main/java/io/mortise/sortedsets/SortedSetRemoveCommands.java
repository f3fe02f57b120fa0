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
final class SortedSetRemoveCommands {
    private SortedSetRemoveCommands() {}

    static List<Command> commands() {
        return List.of(ZREM, ZREMRANGEBYRANK, ZREMRANGEBYSCORE, ZREMRANGEBYLEX);
    }

    private static final Command ZREM = Family.SORTED_SET
            .command("ZREM", "key member...")
            .summary("Removes members, and counts those that were there.")
            .arity(-3)
            .flags(WRITE, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, DELETE))
            .handler(SortedSetRemoveCommands::remove);

    private static void remove(Call call) {
        SortedSetValue set = call.keyspace().sortedSet(call.key(1));
        call.reply().integer(call.countFrom(2, set::remove));
    }

    private static final Command ZREMRANGEBYRANK = removeRangeCommand(
                    "ZREMRANGEBYRANK", "key start:integer stop:integer")
            .summary("Removes the members within a range of ranks.")
            .handler(call -> removeRange(call, RangeSpec.ofRanks(call, 2, 3, Direction.ASCENDING)));

    private static final Command ZREMRANGEBYSCORE = removeRangeCommand("ZREMRANGEBYSCORE", "key min:double max:double")
            .summary("Removes the members within a range of scores.")
            .handler(call -> removeRange(call, RangeSpec.ofScores(call, 2, 3)));

    private static final Command ZREMRANGEBYLEX = removeRangeCommand("ZREMRANGEBYLEX", "key min max")
            .summary("Removes the members within a range of names, where all scores are equal.")
            .handler(SortedSetRemoveCommands::removeByLex);

    /** The removal is journalled by rank. If the scores differ, a lexicographic range depends on the set's encoding. */
    private static void removeByLex(Call call) {
        RangeSpec names = RangeSpec.ofLex(call, 2, 3);
        RankRange ranks = names.in(call.keyspace().sortedSet(call.key(1)));
        call.restate(ranks.asRanks(Bytes.of("ZREMRANGEBYRANK"), call.bytes(1)));
        removeRange(call, set -> ranks);
    }

    private static Command.Builder removeRangeCommand(String name, String syntax) {
        return Family.SORTED_SET
                .command(name, syntax)
                .arity(4)
                .flags(WRITE, VERBATIM)
                .keys(KeySpec.at(1, READ_WRITE, DELETE));
    }

    private static void removeRange(Call call, RangeSpec rangeSpec) {
        SortedSetValue set = call.keyspace().sortedSet(call.key(1));
        RankRange ranks = rangeSpec.in(set);
        ranks.removeFrom(set);
        call.reply().integer(ranks.count());
    }
}
