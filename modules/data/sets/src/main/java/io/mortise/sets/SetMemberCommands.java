package io.mortise.sets;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.ONE_CHANGE;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.INSERT;
import static io.mortise.api.command.KeyFlag.READ;
import static io.mortise.api.command.KeyFlag.READ_WRITE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Scan;
import io.mortise.api.command.Tip;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.SetValue;
import java.util.List;

/** The commands that add, remove, test and list members. */
final class SetMemberCommands {
    private SetMemberCommands() {}

    static List<Command> commands() {
        return List.of(SADD, SREM, SMOVE, SISMEMBER, SMISMEMBER, SCARD, SMEMBERS, SSCAN);
    }

    private static final Command SADD = Family.SET
            .command("SADD", "key member...")
            .summary("Adds members, and counts those that are new.")
            .arity(-3)
            .flags(WRITE, DENY_OOM, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, INSERT))
            .element(2)
            .handler(call -> call.reply().integer(call.countFrom(2, set(call)::add)));

    private static final Command SREM = Family.SET
            .command("SREM", "key member...")
            .summary("Removes members, and counts those that were there.")
            .arity(-3)
            .flags(WRITE, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, DELETE))
            .element(2)
            .handler(call -> call.reply().integer(call.countFrom(2, set(call)::remove)));

    private static final Command SMOVE = Family.SET
            .command("SMOVE", "source:key destination:key member")
            .summary("Moves a member from one set to another.")
            .arity(4)
            .flags(WRITE, FAST, VERBATIM, ONE_CHANGE)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, DELETE), KeySpec.at(2, READ_WRITE, INSERT))
            .handler(SetMemberCommands::move);

    private static void move(Call call) {
        SetValue source = set(call);
        if (source.isEmpty()) {
            call.reply().integer(0);
            return;
        }
        Keyspace keyspace = call.keyspace();
        SetValue destination = keyspace.members(call.key(2));
        Bytes member = call.bytes(3);
        boolean present = source.contains(member);
        if (present && !call.key(1).equals(call.key(2))) {
            source.remove(member);
            keyspace.announce(call.key(1), EventClass.SET, "srem");
            if (destination.add(member)) {
                keyspace.announce(call.key(2), EventClass.SET, "sadd");
            }
        }
        call.reply().oneOrZero(present);
    }

    private static final Command SISMEMBER = Family.SET
            .command("SISMEMBER", "key member")
            .summary("Tells whether a set has a member.")
            .arity(3)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ))
            .element(2)
            .handler(call -> call.reply().oneOrZero(set(call).contains(call.bytes(2))));

    private static final Command SMISMEMBER = Family.SET
            .command("SMISMEMBER", "key member...")
            .summary("Tells, for each of several members, whether a set has it.")
            .arity(-3)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(SetMemberCommands::containsEach);

    private static void containsEach(Call call) {
        SetValue set = set(call);
        call.reply().array(call.count() - 2);
        for (int position = 2; position < call.count(); position++) {
            call.reply().oneOrZero(set.contains(call.bytes(position)));
        }
    }

    private static final Command SCARD = Family.SET
            .command("SCARD", "key")
            .summary("Counts a set's members.")
            .arity(2)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ))
            .handler(call -> call.reply().integer(set(call).size()));

    private static final Command SMEMBERS = Family.SET
            .command("SMEMBERS", "key")
            .summary("Lists a set's members.")
            .arity(2)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .tips(Tip.UNORDERED)
            .handler(SetMemberCommands::list);

    private static void list(Call call) {
        SetValue set = set(call);
        call.reply().set(set.size());
        set.forEach(call.reply()::bulk);
    }

    private static final Command SSCAN = Family.SET
            .command("SSCAN", "key cursor:integer [MATCH pattern:pattern] [COUNT count:integer]")
            .summary("Walks a set's members, a few at a time.")
            .arity(-3)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .tips(Tip.NONDETERMINISTIC)
            .handler(SetMemberCommands::scan);

    private static void scan(Call call) {
        Scan scan = new Scan(call, 2);
        SetValue set = set(call);
        if (set.isEmpty()) {
            scan.reply(0);
            return;
        }
        scan.acceptAll(call.options(3));
        scan.reply(set.scan(scan.cursor(), scan.count(), member -> {
            if (scan.matches(member)) {
                scan.add(member);
            }
        }));
    }

    private static SetValue set(Call call) {
        return call.keyspace().members(call.key(1));
    }
}
