package io.mortise.api.command;

import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ValueType;
import java.util.List;

/**
 * What a blocked command waits for. Pass it to {@link Call#block}.
 *
 * @param keys the keys to wait on, which the command must have declared
 * @param type the handler runs again when one of the keys is written and holds this type
 * @param deadline the timeout, in Unix milliseconds, or {@link #FOREVER}
 * @param alsoOnLoss whether the handler also runs again when one of the keys is deleted or changes its type
 * @param retryAt when the handler runs again although no key was written, in Unix milliseconds, or {@link #FOREVER}
 */
public record Wait(List<Key> keys, ValueType type, long deadline, boolean alsoOnLoss, long retryAt) {

    /** The deadline of a wait without a timeout. */
    public static final long FOREVER = 0;

    /** Waits for one of the keys to hold the type. */
    public Wait(List<Key> keys, ValueType type, long deadline) {
        this(keys, type, deadline, false);
    }

    /** Waits for one of the keys to hold the type, and if wanted also for the loss of one. */
    public Wait(List<Key> keys, ValueType type, long deadline, boolean alsoOnLoss) {
        this(keys, type, deadline, alsoOnLoss, FOREVER);
    }

    /** The same wait, in which the handler also runs again at that time. Use it when time alone can end the wait. */
    public Wait retryingAt(long time) {
        return new Wait(keys, type, deadline, alsoOnLoss, time);
    }

    /**
     * Parses the argument as a timeout in seconds, which may be fractional. Returns the deadline, or throws Redis's
     * error.
     */
    public static long deadlineInSeconds(Call call, int position) {
        double millis = call.decimal(position, "ERR timeout is not a float or out of range") * 1000;
        return deadline(call, (long) Math.ceil(millis));
    }

    /** Parses the argument as a timeout in milliseconds. Returns the deadline, or throws Redis's error. */
    public static long deadlineInMillis(Call call, int position) {
        return deadline(call, call.integer(position, "ERR timeout is not an integer or out of range"));
    }

    private static long deadline(Call call, long millis) {
        if (millis < 0) {
            throw new CommandException("ERR timeout is negative");
        }
        if (millis > Long.MAX_VALUE - call.now()) {
            throw new CommandException("ERR timeout is out of range");
        }
        return millis == 0 ? FOREVER : call.now() + millis;
    }
}
