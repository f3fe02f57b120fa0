package io.mortise.sortedsets;

import static io.mortise.api.command.Flag.BLOCKING;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.READ_WRITE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.MultiPop;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Wait;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.ValueType;
import java.util.List;
import java.util.function.ObjDoubleConsumer;

/** The commands that take members from either end, at once or as soon as there are any. */
final class SortedSetPopCommands {
    private static final String KEYS_END_COUNT = "numkeys:integer key... <MIN | MAX> [COUNT count:integer]";

    private SortedSetPopCommands() {}

    static List<Command> commands() {
        return List.of(ZPOPMIN, ZPOPMAX, BZPOPMIN, BZPOPMAX, ZMPOP, BZMPOP);
    }

    private static final Command ZPOPMIN = popCommand("ZPOPMIN")
            .summary("Removes and returns the members with the lowest scores.")
            .handler(call -> pop(call, Direction.ASCENDING));

    private static final Command ZPOPMAX = popCommand("ZPOPMAX")
            .summary("Removes and returns the members with the highest scores.")
            .handler(call -> pop(call, Direction.DESCENDING));

    private static Command.Builder popCommand(String name) {
        return Family.SORTED_SET
                .command(name, "key [count:integer]")
                .arity(-2)
                .flags(WRITE, FAST, VERBATIM)
                .keys(KeySpec.at(1, READ_WRITE, ACCESS, DELETE));
    }

    private static void pop(Call call, Direction direction) {
        if (call.count() > 3) {
            throw CommandException.syntax();
        }
        boolean counted = call.count() == 3;
        long count = counted ? call.integerIn(2, 0, Long.MAX_VALUE, CommandException.NOT_POSITIVE) : 1;
        SortedSetValue set = call.keyspace().sortedSet(call.key(1));
        ReplyLayout layout = counted ? ReplyLayout.of(call.reply(), true) : ReplyLayout.FLAT;
        take(set, direction, count, layout.begin(call.reply(), Math.min(count, set.size())));
    }

    private static final Command BZPOPMIN = blockingPopCommand("BZPOPMIN")
            .summary("Pops the member with the lowest score from the first key that has one, or waits for one.")
            .event("zpopmin")
            .handler(call -> popOrWait(call, Direction.ASCENDING));

    private static final Command BZPOPMAX = blockingPopCommand("BZPOPMAX")
            .summary("Pops the member with the highest score from the first key that has one, or waits for one.")
            .event("zpopmax")
            .handler(call -> popOrWait(call, Direction.DESCENDING));

    private static Command.Builder blockingPopCommand(String name) {
        return Family.SORTED_SET
                .command(name, "key... timeout:double")
                .arity(-3)
                .flags(WRITE, BLOCKING, FAST)
                .keys(KeySpec.range(1, -2, 1, READ_WRITE, ACCESS, DELETE));
    }

    private static void popOrWait(Call call, Direction direction) {
        long deadline = Wait.deadlineInSeconds(call, call.count() - 1);
        List<Key> keys = call.keys(1, call.count() - 1);
        for (Key key : keys) {
            SortedSetValue set = call.keyspace().sortedSet(key);
            if (!set.isEmpty()) {
                Reply reply = call.reply();
                reply.array(3);
                reply.bulk(key.name());
                take(set, direction, 1, (member, score) -> {
                    reply.bulk(member);
                    reply.decimal(score);
                });
                return;
            }
        }
        call.blockOrTimeOut(new Wait(keys, ValueType.SORTED_SET, deadline));
    }

    private static final Command ZMPOP = Family.SORTED_SET
            .command("ZMPOP", KEYS_END_COUNT)
            .summary("Pops members from one end of the first key that has any.")
            .arity(-4)
            .flags(WRITE)
            .keys(KeySpec.counted(1, READ_WRITE, ACCESS, DELETE))
            .handler(call -> {
                if (!tryPop(call, MultiPop.read(call, 1, "MIN", "MAX"))) {
                    call.reply().nilArray();
                }
            });

    private static final Command BZMPOP = Family.SORTED_SET
            .command("BZMPOP", "timeout:double " + KEYS_END_COUNT)
            .summary("Pops members from one end of the first key that has any, or waits for some.")
            .arity(-5)
            .flags(WRITE, BLOCKING)
            .keys(KeySpec.counted(2, READ_WRITE, ACCESS, DELETE))
            .handler(call -> {
                MultiPop request = MultiPop.read(call, 2, "MIN", "MAX");
                long deadline = Wait.deadlineInSeconds(call, 1);
                if (!tryPop(call, request)) {
                    call.blockOrTimeOut(new Wait(request.keys(), ValueType.SORTED_SET, deadline));
                }
            });

    /** Pops and replies, unless no key has members. */
    private static boolean tryPop(Call call, MultiPop request) {
        Direction direction = request.first() ? Direction.ASCENDING : Direction.DESCENDING;
        long count = request.count();
        for (Key key : request.keys()) {
            SortedSetValue set = call.keyspace().sortedSet(key);
            if (!set.isEmpty()) {
                call.reply().array(2);
                call.reply().bulk(key.name());
                long taken = Math.min(count, set.size());
                String event = direction == Direction.ASCENDING ? "zpopmin" : "zpopmax";
                call.journalAs(
                        List.of(Bytes.of(event), key.name(), Bytes.of(taken)),
                        () -> take(set, direction, count, ReplyLayout.PAIRS.begin(call.reply(), taken)));
                call.keyspace().announce(key, EventClass.SORTED_SET, event);
                return true;
            }
        }
        return false;
    }

    /** Hands at most that many members to the visitor, then removes them. */
    private static void take(SortedSetValue set, Direction direction, long count, ObjDoubleConsumer<Bytes> visitor) {
        RankRange ranks = RankRange.all(set).page(0, count, direction);
        ranks.visit(set, direction, visitor);
        ranks.removeFrom(set);
    }
}
