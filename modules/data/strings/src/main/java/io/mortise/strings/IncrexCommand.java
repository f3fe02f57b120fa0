package io.mortise.strings;

import static io.mortise.api.command.Flag.DENY_OOM;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.WRITE;
import static io.mortise.api.command.KeyFlag.ACCESS;
import static io.mortise.api.command.KeyFlag.READ_WRITE;
import static io.mortise.api.command.KeyFlag.UPDATE;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.LongDouble;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.Expiry;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * {@code INCREX}, which adds to a number within bounds and sets its expiry time. An instance is one request. A sum outside
 * the bounds changes nothing, or with {@code SATURATE} becomes the bound. The result is journalled as a {@code SET}.
 */
final class IncrexCommand {
    private static final int NOT_GIVEN = 0;
    private static final LongDouble LEAST = LongDouble.MAX.negated();

    private final Call call;
    private final ExpiryOption expiry = ExpiryOption.orPersist();
    private boolean hasIncrement;
    private long increment = 1;
    private @Nullable LongDouble decimalIncrement;
    private boolean saturates;
    private boolean keepsExistingExpiry;

    // The positions of the bounds, whose type is known only after all options.
    private int lowerBound = NOT_GIVEN;
    private int upperBound = NOT_GIVEN;

    private IncrexCommand(Call call) {
        this.call = call;
        for (Options options = call.options(2); options.hasNext(); ) {
            if (!acceptIncrement(options) && !acceptBound(options) && !acceptExpiry(options)) {
                throw CommandException.syntax();
            }
        }
    }

    static List<Command> commands() {
        return List.of(INCREX);
    }

    private static final Command INCREX = Family.STRING
            .command(
                    "INCREX",
                    "key [BYFLOAT float:double | BYINT integer:integer] [SATURATE] [LBOUND lowerbound] [UBOUND upperbound] ["
                            + ExpiryFormat.SYNTAX + " | PERSIST] [ENX]")
            .summary("Adds to a number within bounds, sets its expiry time, and returns the result and what was added.")
            .arity(-2)
            .flags(WRITE, DENY_OOM, FAST)
            .keys(KeySpec.at(1, READ_WRITE, ACCESS, UPDATE))
            .event("incrby")
            .handler(call -> new IncrexCommand(call).run());

    private void run() {
        if (decimalIncrement == null) {
            addInteger();
        } else {
            addDecimal(decimalIncrement);
        }
    }

    private void addInteger() {
        long low = lowerBound == NOT_GIVEN
                ? Long.MIN_VALUE
                : call.integer(lowerBound, "ERR LBOUND is not an integer or out of range");
        long high = upperBound == NOT_GIVEN
                ? Long.MAX_VALUE
                : call.integer(upperBound, "ERR UBOUND is not an integer or out of range");
        long expiresAt = checkOptions(high < low);
        long old = CounterCommands.storedInteger(call.keyspace(), call.key(1));
        long sum = old + increment;
        boolean overflows = (sum < old) != (increment < 0);
        long result = Math.max(low, Math.min(high, !overflows ? sum : increment < 0 ? low : high));
        boolean applies = saturates || (!overflows && result == sum);
        if (applies) {
            if ((result - old < 0) != (result < old)) {
                throw new CommandException("ERR applied increment would overflow");
            }
            store(Bytes.of(result), expiresAt, "incrby");
        }
        call.reply().array(2);
        call.reply().integer(applies ? result : old);
        call.reply().integer(applies ? result - old : 0);
    }

    private void addDecimal(LongDouble amount) {
        LongDouble low = lowerBound == NOT_GIVEN
                ? LEAST
                : CounterCommands.decimal(call.bytes(lowerBound), "ERR LBOUND is not a valid float");
        LongDouble high = upperBound == NOT_GIVEN
                ? LongDouble.MAX
                : CounterCommands.decimal(call.bytes(upperBound), "ERR UBOUND is not a valid float");
        long expiresAt = checkOptions(high.isBelow(low));
        LongDouble old = CounterCommands.storedDecimal(call.keyspace(), call.key(1));
        if (!old.isFinite()) {
            throw new CommandException("ERR value cannot be Infinity");
        }
        LongDouble sum = old.plus(amount);
        LongDouble bound = sum.isBelow(low) ? low : high.isBelow(sum) ? high : null;
        boolean applies = saturates || (bound == null && sum.isFinite());
        LongDouble result = !applies ? old : bound != null ? bound : sum;
        LongDouble added = result.plus(old.negated());
        if (!added.isFinite()) {
            throw new CommandException("ERR applied increment would be Infinity");
        }
        Bytes text = result.format();
        if (applies) {
            store(text, expiresAt, "incrbyfloat");
        }
        call.reply().array(2);
        call.reply().decimal(text);
        call.reply().decimal(added.format());
    }

    /** Refuses options that contradict each other, and returns the expiry time or a special {@link Expiry} value. */
    private long checkOptions(boolean boundsCross) {
        if (boundsCross) {
            throw new CommandException("ERR LBOUND can't be greater than UBOUND");
        }
        if (keepsExistingExpiry && !expiry.isGiven()) {
            throw new CommandException("ERR ENX flag requires an expiration");
        }
        return expiry.resolve(call, Expiry.KEEP);
    }

    private void store(Bytes number, long expiresAt, String event) {
        Keyspace keyspace = call.keyspace();
        Key key = call.key(1);
        boolean setsTime = expiresAt >= 0 && !(keepsExistingExpiry && keyspace.expiresAt(key) >= 0);
        if (setsTime && call.isPast(expiresAt)) {
            keyspace.delete(key);
            return;
        }
        keyspace.set(key, number, Expiry.KEEP);
        keyspace.announce(key, EventClass.STRING, event);
        if (setsTime) {
            keyspace.expireAt(key, expiresAt);
        } else if (expiresAt == Expiry.NEVER) {
            keyspace.persist(key);
        }
    }

    private boolean acceptIncrement(Options options) {
        if (!hasIncrement && options.accept("BYINT", 1)) {
            increment = call.integer(options.next(), "ERR Increment is not an integer or out of range");
        } else if (!hasIncrement && options.accept("BYFLOAT", 1)) {
            decimalIncrement =
                    CounterCommands.decimal(call.bytes(options.next()), "ERR Increment is not a valid float");
            if (!decimalIncrement.isFinite()) {
                throw new CommandException("ERR BYFLOAT increment cannot be Infinity");
            }
        } else {
            return false;
        }
        hasIncrement = true;
        return true;
    }

    private boolean acceptBound(Options options) {
        if (lowerBound == NOT_GIVEN && options.accept("LBOUND", 1)) {
            lowerBound = options.next();
        } else if (upperBound == NOT_GIVEN && options.accept("UBOUND", 1)) {
            upperBound = options.next();
        } else if (!saturates && options.accept("SATURATE")) {
            saturates = true;
        } else {
            return false;
        }
        return true;
    }

    /** {@code ENX} and {@code PERSIST} exclude each other. */
    private boolean acceptExpiry(Options options) {
        if (!keepsExistingExpiry && options.accept("ENX")) {
            keepsExistingExpiry = true;
        } else if (expiry.isGiven() || !expiry.accept(options)) {
            return false;
        }
        return !(keepsExistingExpiry && expiry.isToken());
    }
}
