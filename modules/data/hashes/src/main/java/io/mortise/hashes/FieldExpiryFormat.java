package io.mortise.hashes;

import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;

/** The four ways in which a request or a reply gives a field's expiry time, named by their options. */
enum FieldExpiryFormat {
    /** Seconds from now. */
    EX(1000, true),
    /** Milliseconds from now. */
    PX(1, true),
    /** Unix seconds. */
    EXAT(1000, false),
    /** Unix milliseconds. */
    PXAT(1, false);

    /** The latest time that Redis accepts for a field, in Unix milliseconds. */
    private static final long LATEST = (1L << 46) - 1;

    private final long unitMillis;
    private final boolean relative;

    FieldExpiryFormat(long unitMillis, boolean relative) {
        this.unitMillis = unitMillis;
        this.relative = relative;
    }

    /** Parses the argument into Unix milliseconds. */
    long parse(Call call, int position) {
        long amount = call.integer(position);
        if (amount < 0) {
            throw new CommandException("ERR invalid expire time, must be >= 0");
        }
        if (amount > (LATEST - origin(call)) / unitMillis) {
            throw new CommandException(
                    "ERR invalid expire time in '" + call.command().name() + "' command");
        }
        return origin(call) + amount * unitMillis;
    }

    /** Converts Unix milliseconds to this form, rounding up. */
    long fromUnixMillis(Call call, long time) {
        return (time - origin(call) + unitMillis - 1) / unitMillis;
    }

    private long origin(Call call) {
        return relative ? call.now() : 0;
    }
}
