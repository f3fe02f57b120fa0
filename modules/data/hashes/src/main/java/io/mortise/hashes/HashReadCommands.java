package io.mortise.hashes;

import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.READ_ONLY;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.READ;

import io.mortise.api.bytes.Bytes;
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
import io.mortise.api.value.HashValue;
import java.util.List;

/** The commands that read a hash. */
final class HashReadCommands {
    private HashReadCommands() {}

    static List<Command> commands() {
        return List.of(HGET, HMGET, HEXISTS, HSTRLEN, HLEN, HGETALL, HKEYS, HVALS, HRANDFIELD, HSCAN);
    }

    private static final Command HGET = Family.HASH
            .command("HGET", "key field")
            .summary("Returns a field's value.")
            .arity(3)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ, ACCESS))
            .element(2)
            .handler(call -> call.reply().bulkOrNil(hash(call).get(call.bytes(2))));

    private static final Command HMGET = Family.HASH
            .command("HMGET", "key field...")
            .summary("Returns the values of several fields.")
            .arity(-3)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ, ACCESS))
            .handler(HashReadCommands::getMany);

    private static void getMany(Call call) {
        HashValue hash = hash(call);
        call.reply().array(call.count() - 2);
        for (int position = 2; position < call.count(); position++) {
            call.reply().bulkOrNil(hash.get(call.bytes(position)));
        }
    }

    private static final Command HEXISTS = Family.HASH
            .command("HEXISTS", "key field")
            .summary("Tells whether a hash has a field.")
            .arity(3)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ))
            .element(2)
            .handler(call -> call.reply().oneOrZero(hash(call).get(call.bytes(2)) != null));

    private static final Command HSTRLEN = Family.HASH
            .command("HSTRLEN", "key field")
            .summary("Returns the number of bytes in a field's value.")
            .arity(3)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ))
            .handler(HashReadCommands::valueLength);

    private static void valueLength(Call call) {
        Bytes value = hash(call).get(call.bytes(2));
        call.reply().integer(value == null ? 0 : value.length());
    }

    private static final Command HLEN = Family.HASH
            .command("HLEN", "key")
            .summary("Counts a hash's fields.")
            .arity(2)
            .flags(READ_ONLY, FAST)
            .keys(KeySpec.at(1, READ))
            .handler(call -> call.reply().integer(hash(call).size()));

    private static final Command HGETALL = Family.HASH
            .command("HGETALL", "key")
            .summary("Returns every field of a hash with its value.")
            .arity(2)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .tips(Tip.UNORDERED)
            .handler(HashReadCommands::getAll);

    private static void getAll(Call call) {
        HashValue hash = hash(call);
        Reply reply = call.reply();
        reply.map(hash.size());
        hash.forEach((field, value) -> {
            reply.bulk(field);
            reply.bulk(value);
        });
    }

    private static final Command HKEYS = Family.HASH
            .command("HKEYS", "key")
            .summary("Lists a hash's fields.")
            .arity(2)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .tips(Tip.UNORDERED)
            .handler(HashReadCommands::fields);

    private static void fields(Call call) {
        HashValue hash = hash(call);
        call.reply().array(hash.size());
        hash.forEach((field, value) -> call.reply().bulk(field));
    }

    private static final Command HVALS = Family.HASH
            .command("HVALS", "key")
            .summary("Lists a hash's values.")
            .arity(2)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .tips(Tip.UNORDERED)
            .handler(HashReadCommands::values);

    private static void values(Call call) {
        HashValue hash = hash(call);
        call.reply().array(hash.size());
        hash.forEach((field, value) -> call.reply().bulk(value));
    }

    private static final Command HRANDFIELD = Family.HASH
            .command("HRANDFIELD", "key [count:integer [WITHVALUES]]")
            .summary("Picks fields at random; a negative count allows repeats.")
            .arity(-2)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .tips(Tip.NONDETERMINISTIC)
            .handler(HashReadCommands::randomFields);

    private static void randomFields(Call call) {
        if (call.count() == 2) {
            HashValue hash = hash(call);
            call.reply().bulkOrNil(hash.isEmpty() ? null : hash.randomField(call.random()));
            return;
        }
        Sample sample = Sample.parse(call, 2, "WITHVALUES");
        HashValue hash = hash(call);
        Sample.Population fields = new Sample.Population(
                hash.size(), hash::randomField, visitor -> hash.forEach((field, value) -> visitor.accept(field)));
        sample.reply(call, fields, field -> call.reply().bulkOrNil(hash.get(field)));
    }

    private static final Command HSCAN = Family.HASH
            .command("HSCAN", "key cursor:integer [MATCH pattern:pattern] [COUNT count:integer] [NOVALUES]")
            .summary("Walks a hash's fields and values, a few at a time.")
            .arity(-3)
            .flags(READ_ONLY)
            .keys(KeySpec.at(1, READ, ACCESS))
            .tips(Tip.NONDETERMINISTIC)
            .handler(HashReadCommands::scan);

    private static void scan(Call call) {
        Scan scan = new Scan(call, 2);
        HashValue hash = hash(call);
        if (hash.isEmpty()) {
            scan.reply(0);
            return;
        }
        boolean withValues = readScanOptions(scan, call.options(3));
        scan.reply(hash.scan(scan.cursor(), scan.count(), (field, value) -> {
            if (scan.matches(field)) {
                scan.add(field);
                if (withValues) {
                    scan.add(value);
                }
            }
        }));
    }

    /** Parses the options of {@code HSCAN}. Returns false if {@code NOVALUES} is among them. */
    private static boolean readScanOptions(Scan scan, Options options) {
        boolean withValues = true;
        while (options.hasNext()) {
            if (options.accept("NOVALUES")) {
                withValues = false;
            } else if (!scan.accept(options)) {
                throw CommandException.syntax();
            }
        }
        return withValues;
    }

    private static HashValue hash(Call call) {
        return call.keyspace().hash(call.key(1));
    }
}
