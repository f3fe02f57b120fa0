package io.mortise.sortedsets;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.READ;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Sample;
import io.mortise.api.command.Scan;
import io.mortise.api.command.Tip;
import io.mortise.api.value.SortedSetValue;
import java.util.ArrayList;
import java.util.List;
import java.util.random.RandomGenerator;

/** The commands that count, look up, sample and scan members. */
final class SortedSetReadCommands {
    private SortedSetReadCommands() {}

    static List<Command> commands() {
        return List.of(ZCARD, ZCOUNT, ZLEXCOUNT, ZSCORE, ZMSCORE, ZRANK, ZREVRANK, ZRANDMEMBER, ZSCAN);
    }

    private static final Command ZCARD = Family.SORTED_SET
            .command("ZCARD", "key")
            .summary("Counts a sorted set's members.")
            .arity(2)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ))
            .handler(call -> call.reply().integer(set(call).size()));

    private static final Command ZCOUNT = Family.SORTED_SET
            .command("ZCOUNT", "key min:double max:double")
            .summary("Counts the members within a range of scores.")
            .arity(4)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(call -> count(call, RangeSpec.ofScores(call, 2, 3)));

    private static final Command ZLEXCOUNT = Family.SORTED_SET
            .command("ZLEXCOUNT", "key min max")
            .summary("Counts the members within a range of names, where all scores are equal.")
            .arity(4)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(call -> count(call, RangeSpec.ofLex(call, 2, 3)));

    private static void count(Call call, RangeSpec rangeSpec) {
        call.reply().integer(rangeSpec.in(set(call)).count());
    }

    private static final Command ZSCORE = Family.SORTED_SET
            .command("ZSCORE", "key member")
            .summary("Returns a member's score.")
            .arity(3)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ, ACCESS))
            .element(2)
            .handler(call -> scoreOrNil(call.reply(), set(call).score(call.bytes(2))));

    private static final Command ZMSCORE = Family.SORTED_SET
            .command("ZMSCORE", "key member...")
            .summary("Returns the scores of several members.")
            .arity(-3)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(SortedSetReadCommands::scores);

    private static void scores(Call call) {
        SortedSetValue set = set(call);
        call.reply().array(call.count() - 2);
        for (int position = 2; position < call.count(); position++) {
            scoreOrNil(call.reply(), set.score(call.bytes(position)));
        }
    }

    private static void scoreOrNil(Reply reply, double score) {
        if (Double.isNaN(score)) {
            reply.nil();
        } else {
            reply.decimal(score);
        }
    }

    private static final Command ZRANK = Family.SORTED_SET
            .command("ZRANK", "key member [WITHSCORE]")
            .summary("Returns a member's rank, counted from the lowest score.")
            .arity(-3)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ, ACCESS))
            .element(2)
            .handler(call -> rank(call, Direction.ASCENDING));

    private static final Command ZREVRANK = Family.SORTED_SET
            .command("ZREVRANK", "key member [WITHSCORE]")
            .summary("Returns a member's rank, counted from the highest score.")
            .arity(-3)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ, ACCESS))
            .element(2)
            .handler(call -> rank(call, Direction.DESCENDING));

    private static void rank(Call call, Direction direction) {
        if (call.count() > 4) {
            throw CommandException.wrongArity(call.command());
        }
        boolean withScore = call.count() == 4;
        if (withScore && !call.is(3, "WITHSCORE")) {
            throw CommandException.syntax();
        }
        SortedSetValue set = set(call);
        long rank = set.rank(call.bytes(2));
        Reply reply = call.reply();
        if (rank < 0 && withScore) {
            reply.nilArray();
        } else if (rank < 0) {
            reply.nil();
        } else if (withScore) {
            reply.array(2);
            reply.integer(direction.rank(rank, set));
            reply.decimal(set.score(call.bytes(2)));
        } else {
            reply.integer(direction.rank(rank, set));
        }
    }

    private static final Command ZRANDMEMBER = Family.SORTED_SET
            .command("ZRANDMEMBER", "key [count:integer [WITHSCORES]]")
            .summary("Picks members at random; a negative count allows repeats.")
            .arity(-2)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .tips(Tip.NONDETERMINISTIC)
            .handler(SortedSetReadCommands::randomMembers);

    private static void randomMembers(Call call) {
        if (call.count() == 2) {
            SortedSetValue set = set(call);
            call.reply().bulkOrNil(set.isEmpty() ? null : randomMember(set, call.random()));
            return;
        }
        Sample sample = Sample.parse(call, 2, "WITHSCORES");
        SortedSetValue set = set(call);
        Sample.Population members = new Sample.Population(
                set.size(),
                random -> randomMember(set, random),
                visitor -> set.forEach((member, score) -> visitor.accept(member)));
        sample.reply(call, members, member -> call.reply().decimal(set.score(member)));
    }

    private static Bytes randomMember(SortedSetValue set, RandomGenerator random) {
        List<Bytes> found = new ArrayList<>(1);
        set.visit(random.nextLong(set.size()), 1, false, (member, score) -> found.add(member));
        return found.get(0);
    }

    private static final Command ZSCAN = Family.SORTED_SET
            .command("ZSCAN", "key cursor:integer [MATCH pattern:pattern] [COUNT count:integer] [NOSCORES]")
            .summary("Walks a sorted set's members and scores, a few at a time.")
            .arity(-3)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .tips(Tip.NONDETERMINISTIC)
            .handler(SortedSetReadCommands::scan);

    private static void scan(Call call) {
        Scan scan = new Scan(call, 2);
        SortedSetValue set = set(call);
        if (set.isEmpty()) {
            scan.reply(0);
            return;
        }
        boolean withScores = acceptScanOptions(scan, call.options(3));
        scan.reply(set.scan(scan.cursor(), scan.count(), (member, score) -> {
            if (scan.matches(member)) {
                scan.add(member);
                if (withScores) {
                    scan.add(Doubles.format(score));
                }
            }
        }));
    }

    /** Consumes all options, and returns whether the scores are wanted. */
    private static boolean acceptScanOptions(Scan scan, Options options) {
        boolean withScores = true;
        while (options.hasNext()) {
            if (options.accept("NOSCORES")) {
                withScores = false;
            } else {
                scan.require(options);
            }
        }
        return withScores;
    }

    private static SortedSetValue set(Call call) {
        return call.keyspace().sortedSet(call.key(1));
    }
}
