package io.mortise.sets;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.READ_WRITE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Sample;
import io.mortise.api.command.Tip;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.SetValue;
import java.util.ArrayList;
import java.util.List;

/** The commands that pick members at random. */
final class SetRandomCommands {
    private SetRandomCommands() {}

    static List<Command> commands() {
        return List.of(SPOP, SRANDMEMBER);
    }

    private static final Command SPOP = Family.SET
            .command("SPOP", "key [count:integer]")
            .summary("Removes and returns members picked at random.")
            .arity(-2)
            .flags(WRITE, FAST)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, DELETE))
            .tips(Tip.NONDETERMINISTIC)
            .handler(SetRandomCommands::pop);

    private static void pop(Call call) {
        if (hasCount(call)) {
            popMany(call, call.integerIn(2, 0, Long.MAX_VALUE, CommandException.NOT_POSITIVE));
            return;
        }
        SetValue set = call.keyspace().members(call.key(1));
        if (set.isEmpty()) {
            call.reply().nil();
            return;
        }
        Bytes member = set.randomMember(call.random()).copy();
        call.reply().bulk(member);
        set.remove(member);
    }

    /** Replies before it removes the members, so that none is lost if the reply does not fit in memory. */
    private static void popMany(Call call, long count) {
        Key key = call.key(1);
        SetValue set = call.keyspace().members(key);
        Reply reply = call.reply();
        reply.set(Math.min(count, set.size()));
        if (count < set.size()) {
            List<Bytes> members = new ArrayList<>();
            Sample.distinct(count).draw(population(set), call.random(), member -> members.add(member.copy()));
            members.forEach(reply::bulk);
            members.forEach(set::remove);
        } else if (!set.isEmpty()) {
            set.forEach(reply::bulk);
            call.keyspace().announce(key, EventClass.SET, "spop");
            call.keyspace().delete(key);
        }
    }

    private static final Command SRANDMEMBER = Family.SET
            .command("SRANDMEMBER", "key [count:integer]")
            .summary("Picks members at random; a negative count allows repeats.")
            .arity(-2)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .tips(Tip.NONDETERMINISTIC)
            .handler(SetRandomCommands::pick);

    private static void pick(Call call) {
        if (hasCount(call)) {
            Sample sample = Sample.parse(call, 2);
            Sample.Population members = population(call.keyspace().members(call.key(1)));
            call.reply().array(sample.sizeIn(members));
            sample.draw(members, call.random(), call.reply()::bulk);
        } else {
            SetValue set = call.keyspace().members(call.key(1));
            call.reply().bulkOrNil(set.isEmpty() ? null : set.randomMember(call.random()));
        }
    }

    private static boolean hasCount(Call call) {
        if (call.count() > 3) {
            throw CommandException.syntax();
        }
        return call.count() == 3;
    }

    private static Sample.Population population(SetValue set) {
        return new Sample.Population(set.size(), set::randomMember, set::forEach);
    }
}
