package io.mortise.sortedsets;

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
import io.mortise.api.command.Family;
import io.mortise.api.command.Handler;
import io.mortise.api.command.KeySpec;
import java.util.List;

/** The commands that read a range of members. All but the first two are older forms of {@code ZRANGE}. */
final class SortedSetRangeCommands {
    private static final String LIMIT = " [LIMIT offset:integer count:integer]";

    private SortedSetRangeCommands() {}

    static List<Command> commands() {
        return List.of(ZRANGE, ZRANGESTORE, ZREVRANGE, ZRANGEBYSCORE, ZREVRANGEBYSCORE, ZRANGEBYLEX, ZREVRANGEBYLEX);
    }

    private static final Command ZRANGE = readCommand(
                    "ZRANGE", "key start stop [BYSCORE | BYLEX] [REV]" + LIMIT + " [WITHSCORES]")
            .summary("Returns the members within a range of ranks, scores or names.")
            .handler(call -> new RangeQuery(call, 1, null, null).reply(call.reply()));

    private static final Command ZRANGESTORE = Family.SORTED_SET
            .command("ZRANGESTORE", "destination:key source:key start stop [BYSCORE | BYLEX] [REV]" + LIMIT)
            .summary("Stores the members within a range of ranks, scores or names.")
            .arity(-5)
            .flags(WRITE, DENY_OOM, VERBATIM)
            .keys(KeySpec.at(1, OVERWRITE, UPDATE), KeySpec.at(2, READ, ACCESS))
            .handler(SortedSetRangeCommands::store);

    /** A lexicographic range is journalled by rank. If the scores differ, its members depend on the set's encoding. */
    private static void store(Call call) {
        RangeQuery query = new RangeQuery(call, 2, null, null);
        if (query.isByLex()) {
            call.restate(query.ranks().asRanks(Bytes.of("ZRANGESTORE"), call.bytes(1), call.bytes(2)));
        }
        ScoredMembers result = new ScoredMembers();
        query.visit(result::add);
        result.store(call);
    }

    private static final Command ZREVRANGE = readCommand("ZREVRANGE", "key start:integer stop:integer [WITHSCORES]")
            .summary("Returns the members within a range of ranks, counted from the highest score.")
            .handler(rangeHandler(RangeQuery.By.RANK, Direction.DESCENDING));

    private static final Command ZRANGEBYSCORE = readCommand(
                    "ZRANGEBYSCORE", "key min:double max:double [WITHSCORES]" + LIMIT)
            .summary("Returns the members within a range of scores, lowest first.")
            .handler(rangeHandler(RangeQuery.By.SCORE, Direction.ASCENDING));

    private static final Command ZREVRANGEBYSCORE = readCommand(
                    "ZREVRANGEBYSCORE", "key max:double min:double [WITHSCORES]" + LIMIT)
            .summary("Returns the members within a range of scores, highest first.")
            .handler(rangeHandler(RangeQuery.By.SCORE, Direction.DESCENDING));

    private static final Command ZRANGEBYLEX = readCommand("ZRANGEBYLEX", "key min max" + LIMIT)
            .summary("Returns the members within a range of names, where all scores are equal.")
            .handler(rangeHandler(RangeQuery.By.NAME, Direction.ASCENDING));

    private static final Command ZREVRANGEBYLEX = readCommand("ZREVRANGEBYLEX", "key max min" + LIMIT)
            .summary("Returns the members within a range of names in reverse, where all scores are equal.")
            .handler(rangeHandler(RangeQuery.By.NAME, Direction.DESCENDING));

    private static Command.Builder readCommand(String name, String syntax) {
        return Family.SORTED_SET
                .command(name, syntax)
                .arity(-4)
                .flags(READ_ONLY)
                .keys(KeySpec.at(1, READ, ACCESS));
    }

    private static Handler rangeHandler(RangeQuery.By by, Direction direction) {
        return call -> new RangeQuery(call, 1, by, direction).reply(call.reply());
    }
}
