package io.mortise.strings;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.VERBATIM;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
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
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.StringValue;
import java.util.List;

/** The commands that add to a string that holds a number. A missing key counts as 0, and an expiry time is kept. */
final class CounterCommands {

    private static final Bytes ZERO = Bytes.of(0);

    private CounterCommands() {}

    static List<Command> commands() {
        return List.of(INCR, DECR, INCRBY, DECRBY, INCRBYFLOAT);
    }

    private static final Command INCR = counter("INCR", "key")
            .summary("Adds one to an integer, and returns the result.")
            .arity(2)
            .handler(call -> add(call, 1));

    private static final Command DECR = counter("DECR", "key")
            .summary("Subtracts one from an integer, and returns the result.")
            .arity(2)
            .handler(call -> add(call, -1));

    private static final Command INCRBY = counter("INCRBY", "key increment:integer")
            .summary("Adds to an integer, and returns the result.")
            .arity(3)
            .handler(call -> add(call, call.integer(2)));

    private static final Command DECRBY = counter("DECRBY", "key decrement:integer")
            .summary("Subtracts from an integer, and returns the result.")
            .arity(3)
            .handler(CounterCommands::subtract);

    private static Command.Builder counter(String name, String syntax) {
        return Family.STRING
                .command(name, syntax)
                .flags(WRITE, DENY_OOM, FAST, VERBATIM)
                .keys(KeySpec.at(1, READ_WRITE, ACCESS, UPDATE))
                .event("incrby");
    }

    private static void subtract(Call call) {
        long decrement = call.integer(2);
        if (decrement == Long.MIN_VALUE) {
            throw new CommandException("ERR decrement would overflow");
        }
        add(call, -decrement);
    }

    private static void add(Call call, long increment) {
        Keyspace keyspace = call.keyspace();
        Key key = call.key(1);
        long number = storedInteger(keyspace, key);
        long sum = number + increment;
        if ((sum < number) != (increment < 0)) {
            throw new CommandException("ERR increment or decrement would overflow");
        }
        keyspace.set(key, Bytes.of(sum), Expiry.KEEP);
        call.reply().integer(sum);
    }

    // Journalled as its result, because a Redis on another processor would round differently.
    private static final Command INCRBYFLOAT = Family.STRING
            .command("INCRBYFLOAT", "key increment:double")
            .summary("Adds to a decimal number, and returns the result.")
            .arity(3)
            .flags(WRITE, DENY_OOM, FAST)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, UPDATE))
            .handler(CounterCommands::addDecimal);

    private static void addDecimal(Call call) {
        Key key = call.key(1);
        LongDouble sum = storedDecimal(call.keyspace(), key).plus(decimal(call.bytes(2), CommandException.NOT_A_FLOAT));
        if (!sum.isFinite()) {
            throw new CommandException("ERR increment would produce NaN or Infinity");
        }
        Bytes text = sum.format();
        call.keyspace().set(key, text, Expiry.KEEP);
        call.reply().bulk(text);
    }

    static long storedInteger(Keyspace keyspace, Key key) {
        Bytes stored = stored(keyspace, key);
        long number = Numbers.parseOr(stored, 0);
        if (number == 0 && !Numbers.isInteger(stored)) {
            throw new CommandException(CommandException.NOT_AN_INTEGER);
        }
        return number;
    }

    static LongDouble storedDecimal(Keyspace keyspace, Key key) {
        return decimal(stored(keyspace, key), CommandException.NOT_A_FLOAT);
    }

    static LongDouble decimal(Bytes text, String error) {
        LongDouble number = LongDouble.parse(text);
        if (number == null) {
            throw new CommandException(error);
        }
        return number;
    }

    /**
     * Reads through {@link Keyspace#string}, so that the following write needs no second lookup. A string that is too
     * long to be a number is returned as empty, which does not parse either.
     */
    private static Bytes stored(Keyspace keyspace, Key key) {
        StringValue string = keyspace.string(key);
        long size = string.size();
        if (size == 0) {
            return keyspace.exists(key) ? Bytes.EMPTY : ZERO;
        }
        return size > LongDouble.MAX_LENGTH ? Bytes.EMPTY : string.read(0, (int) size);
    }
}
