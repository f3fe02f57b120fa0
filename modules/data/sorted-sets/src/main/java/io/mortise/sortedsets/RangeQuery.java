package io.mortise.sortedsets;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.command.Reply;
import io.mortise.api.value.SortedSetValue;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/** What {@code ZRANGE} and its relatives ask for: a key, two bounds and options. */
final class RangeQuery {
    /** What the bounds are. */
    enum By {
        RANK,
        SCORE,
        NAME
    }

    private static final long NO_LIMIT = -1;

    private final Direction direction;
    private final SortedSetValue set;
    private final Span span;
    private final boolean withScores;
    private final boolean byName;

    /**
     * Reads the request, and finds its members.
     *
     * @param keyPosition 1, or 2 in a command that stores, and so takes no {@code WITHSCORES}
     * @param fixedBy what the command's name says of the bounds, or null if an option may say it
     * @param fixedDirection likewise, for the direction
     */
    RangeQuery(Call call, int keyPosition, @Nullable By fixedBy, @Nullable Direction fixedDirection) {
        By by = fixedBy;
        Direction chosenDirection = fixedDirection;
        boolean scores = false;
        long offset = 0;
        long limit = NO_LIMIT;
        for (Options options = call.options(keyPosition + 3); options.hasNext(); ) {
            if (keyPosition == 1 && options.accept("WITHSCORES")) {
                scores = true;
            } else if (options.accept("LIMIT", 2)) {
                offset = call.integer(options.next());
                limit = call.integer(options.next());
            } else if (chosenDirection == null && options.accept("REV")) {
                chosenDirection = Direction.DESCENDING;
            } else if (by == null && options.accept("BYSCORE")) {
                by = By.SCORE;
            } else if (by == null && options.accept("BYLEX")) {
                by = By.NAME;
            } else {
                throw CommandException.syntax();
            }
        }
        by = by == null ? By.RANK : by;
        direction = chosenDirection == null ? Direction.ASCENDING : chosenDirection;
        withScores = scores;
        byName = by == By.NAME;
        checkOptions(by, limit);
        Interval interval = readInterval(call, keyPosition + 1, by);
        set = call.keyspace().sortedSet(call.key(keyPosition));
        span = by == By.RANK ? interval.in(set) : interval.in(set).page(offset, limit, direction);
    }

    boolean isByName() {
        return byName;
    }

    Span span() {
        return span;
    }

    void reply(Reply reply) {
        visit(Layout.of(reply, withScores).begin(reply, span.count()));
    }

    void visit(ObjDoubleConsumer<Bytes> visitor) {
        span.visit(set, direction, visitor);
    }

    private void checkOptions(By by, long limit) {
        if (by == By.RANK && limit != NO_LIMIT) {
            throw new CommandException(
                    "ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX");
        }
        if (by == By.NAME && withScores) {
            throw new CommandException("ERR syntax error, WITHSCORES not supported in combination with BYLEX");
        }
    }

    /** Going down, scores and names are given with the upper bound first. */
    private Interval readInterval(Call call, int position, By by) {
        int min = direction == Direction.ASCENDING ? position : position + 1;
        int max = direction == Direction.ASCENDING ? position + 1 : position;
        return switch (by) {
            case RANK -> Interval.ofRanks(call, position, position + 1, direction);
            case SCORE -> Interval.ofScores(call, min, max);
            case NAME -> Interval.ofNames(call, min, max);
        };
    }
}
