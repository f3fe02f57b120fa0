package io.mortise.hashes;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.DELETE;
import static io.mortise.api.command.KeyFlag.INSERT;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.LongDouble;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import java.util.List;

/**
 * The commands that set, increment and delete fields. Setting a field removes its expiry time, and incrementing keeps
 * it.
 */
final class HashWriteCommands {
    private HashWriteCommands() {}

    static List<Command> commands() {
        return List.of(HSET, HMSET, HSETNX, HDEL, HINCRBY, HINCRBYFLOAT);
    }

    private static final Command HSET = Family.HASH
            .command("HSET", "key <field value>...")
            .summary("Sets fields, and counts those that are new.")
            .arity(-4)
            .flags(WRITE, DENY_OOM, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .element(2)
            .handler(call -> call.reply().integer(setAll(call)));

    private static final Command HMSET = Family.HASH
            .command("HMSET", "key <field value>...")
            .summary("Sets fields; an older form of HSET.")
            .arity(-4)
            .flags(WRITE, DENY_OOM, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, UPDATE))
            .event("hset")
            .handler(call -> {
                setAll(call);
                call.reply().ok();
            });

    private static int setAll(Call call) {
        if (call.count() % 2 != 0) {
            throw CommandException.wrongArity(call.command());
        }
        HashValue hash = call.keyspace().hash(call.key(1));
        int added = 0;
        for (int position = 2; position < call.count(); position += 2) {
            if (hash.put(call.bytes(position), call.bytes(position + 1), Expiry.NEVER)) {
                added++;
            }
        }
        return added;
    }

    private static final Command HSETNX = Family.HASH
            .command("HSETNX", "key field value")
            .summary("Sets a field unless it exists.")
            .arity(4)
            .flags(WRITE, DENY_OOM, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, INSERT))
            .event("hset")
            .handler(HashWriteCommands::setIfAbsent);

    private static void setIfAbsent(Call call) {
        HashValue hash = call.keyspace().hash(call.key(1));
        Bytes field = call.bytes(2);
        call.reply().oneOrZero(hash.get(field) == null && hash.put(field, call.bytes(3), Expiry.NEVER));
    }

    private static final Command HDEL = Family.HASH
            .command("HDEL", "key field...")
            .summary("Deletes fields, and counts those that existed.")
            .arity(-3)
            .flags(WRITE, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, DELETE))
            .element(2)
            .handler(HashWriteCommands::delete);

    private static void delete(Call call) {
        HashValue hash = call.keyspace().hash(call.key(1));
        call.reply().integer(call.countFrom(2, hash::remove));
    }

    private static final Command HINCRBY = Family.HASH
            .command("HINCRBY", "key field increment:integer")
            .summary("Adds to the integer in a field, which starts at 0.")
            .arity(4)
            .flags(WRITE, DENY_OOM, FAST, VERBATIM)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, UPDATE))
            .element(2)
            .handler(HashWriteCommands::addInteger);

    private static void addInteger(Call call) {
        long increment = call.integer(3);
        HashValue hash = call.keyspace().hash(call.key(1));
        Bytes stored = hash.get(call.bytes(2));
        if (stored != null && !Numbers.isInteger(stored)) {
            throw new CommandException("ERR hash value is not an integer");
        }
        long sum;
        try {
            sum = Math.addExact(stored == null ? 0 : Numbers.parseOr(stored, 0), increment);
        } catch (ArithmeticException e) {
            throw new CommandException("ERR increment or decrement would overflow");
        }
        hash.put(call.bytes(2), Bytes.of(sum), Expiry.KEEP);
        call.reply().integer(sum);
    }

    private static final Command HINCRBYFLOAT = Family.HASH
            .command("HINCRBYFLOAT", "key field increment:double")
            .summary("Adds to the decimal number in a field, which starts at 0.")
            .arity(4)
            .flags(WRITE, DENY_OOM, FAST)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, UPDATE))
            .handler(HashWriteCommands::addDecimal);

    private static void addDecimal(Call call) {
        LongDouble increment = LongDouble.parse(call.bytes(3));
        if (increment == null) {
            throw new CommandException(CommandException.NOT_A_FLOAT);
        }
        if (!increment.isFinite()) {
            throw new CommandException("ERR value is NaN or Infinity");
        }
        HashValue hash = call.keyspace().hash(call.key(1));
        Bytes stored = hash.get(call.bytes(2));
        LongDouble current = stored == null ? LongDouble.ZERO : LongDouble.parse(stored);
        if (current == null) {
            throw new CommandException("ERR hash value is not a float");
        }
        LongDouble sum = current.plus(increment);
        if (!sum.isFinite()) {
            throw new CommandException("ERR increment would produce NaN or Infinity");
        }
        Bytes text = sum.format();
        hash.put(call.bytes(2), text, Expiry.KEEP);
        call.reply().bulk(text);
    }
}
