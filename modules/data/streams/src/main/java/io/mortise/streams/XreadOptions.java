package io.mortise.streams;

import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.command.Wait;
import java.util.function.IntConsumer;

/** The options of {@code XREAD} and {@code XREADGROUP}, which come before the keys. */
final class XreadOptions {
    static final long NO_CLAIM = -1;

    boolean blocks;
    long deadline;
    long limit = Long.MAX_VALUE;
    boolean acknowledged = true;

    /** How long a pending entry must have been idle to be claimed, or {@link #NO_CLAIM}. */
    long minIdle = NO_CLAIM;

    /** The position of the group's name, or 0 without a group. The consumer's name follows it. */
    int group;

    int firstKey;
    int keyCount;

    XreadOptions(Call call, boolean grouped) {
        Options options = call.options(1);
        while (!options.accept("STREAMS", 1)) {
            acceptOne(call, options, grouped);
        }
        if (options.remaining() % 2 != 0) {
            throw new CommandException("ERR Unbalanced '" + call.command().name()
                    + "' list of streams: for each stream key an ID or '" + (grouped ? '>' : '$')
                    + "' must be specified.");
        }
        if (grouped && group == 0) {
            throw new CommandException("ERR Missing GROUP option for XREADGROUP");
        }
        firstKey = options.position();
        keyCount = options.remaining() / 2;
    }

    /** Finds the keys by skipping each option, because a group or a consumer may itself be named {@code STREAMS}. */
    static void findKeys(Arguments arguments, IntConsumer positions) {
        int position = 1;
        while (position < arguments.count() && !arguments.is(position, "STREAMS")) {
            position += arguments.is(position, "GROUP") ? 3 : arguments.is(position, "NOACK") ? 1 : 2;
        }
        int keyCount = (arguments.count() - position - 1) / 2;
        for (int index = 1; index <= keyCount; index++) {
            positions.accept(position + index);
        }
    }

    private void acceptOne(Call call, Options options, boolean grouped) {
        if (options.accept("BLOCK", 1)) {
            blocks = true;
            deadline = Wait.deadlineInMillis(call, options.next());
        } else if (options.accept("COUNT", 1)) {
            long count = call.integer(options.next());
            limit = count > 0 ? count : Long.MAX_VALUE;
        } else if (options.accept("GROUP", 2)) {
            requireGrouped(grouped, "GROUP");
            group = options.next();
            options.next();
        } else if (options.accept("CLAIM", 1)) {
            requireGrouped(grouped, "CLAIM");
            minIdle = call.integer(options.next(), "ERR min-idle-time is not an integer or out of range");
            if (minIdle < 0) {
                throw new CommandException("ERR min-idle-time must be a positive integer");
            }
        } else if (options.accept("NOACK")) {
            requireGrouped(grouped, "NOACK");
            acknowledged = false;
        } else {
            throw CommandException.syntax();
        }
    }

    private static void requireGrouped(boolean grouped, String option) {
        if (!grouped) {
            throw new CommandException(
                    "ERR The " + option + " option is only supported by XREADGROUP. You called XREAD instead.");
        }
    }
}
