package io.mortise.strings;

import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;

/** The options that give a string an expiry time. */
enum ExpiryFormat {
    EX(1000, true),
    PX(1, true),
    EXAT(1000, false),
    PXAT(1, false);

    /** The options as choices in a command's syntax. */
    static final String SYNTAX = "EX seconds:integer | PX milliseconds:integer"
            + " | EXAT unix-time-seconds:unix-time | PXAT unix-time-milliseconds:unix-time";

    private final long millisPerUnit;
    private final boolean fromNow;

    ExpiryFormat(long millisPerUnit, boolean fromNow) {
        this.millisPerUnit = millisPerUnit;
        this.fromNow = fromNow;
    }

    /** Parses the argument into an expiry time in Unix milliseconds, or throws Redis's error. */
    long expiresAt(Call call, int position) {
        long amount = call.integer(position);
        long origin = fromNow ? call.now() : 0;
        if (amount <= 0 || amount > (Long.MAX_VALUE - origin) / millisPerUnit) {
            throw new CommandException(
                    "ERR invalid expire time in '" + call.command().name() + "' command");
        }
        return origin + amount * millisPerUnit;
    }
}
