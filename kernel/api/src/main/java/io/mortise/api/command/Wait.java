package io.mortise.api.command;

import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ValueType;
import java.util.List;

/**
 * What a blocked command waits for.
 *
 * @param keys some of the command's declared keys
 * @param type the command is run again when one of them is written and holds this type
 * @param deadline in Unix milliseconds, or {@link #FOREVER}
 * @param alsoOnLoss whether it is also run again when one of them is deleted or changes its type
 */
public record Wait(List<Key> keys, ValueType type, long deadline, boolean alsoOnLoss) {

    /** The deadline that never comes. */
    public static final long FOREVER = 0;

    /** Waits for one of the keys to hold the type. */
    public Wait(List<Key> keys, ValueType type, long deadline) {
        this(keys, type, deadline, false);
    }

    /** The deadline for a timeout in seconds, which may be fractional, or Redis's errors. */
    public static long deadlineInSeconds(Call call, int position) {
        double millis = call.decimal(position, "ERR timeout is not a float or out of range") * 1000;
        return deadline(call, (long) Math.ceil(millis));
    }

    /** The deadline for a timeout in milliseconds, or Redis's errors. */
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
