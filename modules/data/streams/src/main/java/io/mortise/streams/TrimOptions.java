package io.mortise.streams;

import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import org.jspecify.annotations.Nullable;

/** The trimming options of {@code XADD} and {@code XTRIM}. */
final class TrimOptions {
    static final String SYNTAX = "<MAXLEN | MINID> [= | ~] threshold [LIMIT count:integer]";

    /** The most entries that {@code ~} removes one by one, unless the request has a {@code LIMIT}. */
    private static final long DEFAULT_SELECTIVE_LIMIT = 10_000;

    private @Nullable ReferencePolicy policy;
    private boolean wanted;
    private boolean approximate;
    private long maxSize = Long.MAX_VALUE;
    private StreamId minId = StreamId.MIN;
    private long limit = StreamValue.DEFAULT_TRIM_LIMIT;

    /** Consumes the next option if it is a trimming option. */
    boolean accept(Call call, Options options) {
        if (options.accept("MAXLEN", 1)) {
            maxSize = notNegative(call, threshold(options), "MAXLEN");
        } else if (options.accept("MINID", 1)) {
            minId = StreamIds.exact(call.bytes(threshold(options)));
        } else if (options.accept("LIMIT", 1)) {
            limit = notNegative(call, options.next(), "LIMIT");
        } else if (policy == null) {
            policy = ReferencePolicy.accept(options);
            return policy != null;
        } else {
            return false;
        }
        return true;
    }

    /**
     * Refuses conflicting options. A replayed request may combine {@code =} with {@code LIMIT}, because Redis writes
     * {@code ~} as {@code =} to its AOF and keeps the limit.
     */
    void check(Call call, boolean required) {
        if (limit > 0 && !wanted) {
            throw refusal("LIMIT cannot be used without specifying a trimming strategy");
        }
        if (required && !wanted) {
            throw refusal("XTRIM must be called with a trimming strategy");
        }
        if (limit != StreamValue.DEFAULT_TRIM_LIMIT && !approximate && !call.isRepeat()) {
            throw refusal("LIMIT cannot be used without the special ~ option");
        }
    }

    /** Returns how many entries it removed. */
    long applyTo(StreamValue stream) {
        if (policy != null && policy != ReferencePolicy.KEEPREF) {
            return wanted ? applySelectively(stream, policy) : 0;
        }
        if (approximate) {
            return stream.trimBlocks(maxSize, minId, limit == 0 ? Long.MAX_VALUE : limit);
        }
        return wanted ? stream.trim(maxSize, minId) : 0;
    }

    /** As in Redis, {@code ~} does not round to whole blocks here. It only limits the work. */
    private long applySelectively(StreamValue stream, ReferencePolicy references) {
        long allowed = !approximate || limit == 0 ? Long.MAX_VALUE : limit < 0 ? DEFAULT_SELECTIVE_LIMIT : limit;
        return minId.equals(StreamId.MIN)
                ? SelectiveTrim.apply(stream, references, StreamId.MAX, Math.min(allowed, stream.size() - maxSize))
                : SelectiveTrim.apply(stream, references, minId.previous(), allowed);
    }

    /** Steps over the operator and the threshold, and returns the threshold's position. */
    private int threshold(Options options) {
        if (wanted) {
            throw refusal("MAXLEN and MINID options at the same time are not compatible");
        }
        wanted = true;
        approximate = options.accept("~", 1);
        if (!approximate) {
            options.accept("=", 1);
        }
        return options.next();
    }

    private static long notNegative(Call call, int position, String option) {
        long value = call.integer(position);
        if (value < 0) {
            throw new CommandException("ERR The " + option + " argument must be >= 0.");
        }
        return value;
    }

    private static CommandException refusal(String reason) {
        return new CommandException("ERR syntax error, " + reason);
    }
}
