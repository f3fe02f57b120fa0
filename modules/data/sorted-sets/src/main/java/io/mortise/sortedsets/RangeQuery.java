package io.mortise.sortedsets;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.command.Reply;
import io.mortise.api.value.SortedSetValue;
import java.util.function.ObjDoubleConsumer;
import org.jspecify.annotations.Nullable;

/** The parsed arguments of {@code ZRANGE} and its variants: a key, two bounds and options. */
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
    private final RankRange ranks;
    private final boolean withScores;
    private final boolean byLex;

    /**
     * Parses the request, and finds the ranks of its members.
     *
     * @param keyPosition 1, or 2 for {@code ZRANGESTORE}, which does not accept {@code WITHSCORES}
     * @param fixedBy the kind of bounds that the command's name implies, or null if an option chooses it
     * @param fixedDirection the direction that the command's name implies, or null if an option chooses it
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
        byLex = by == By.NAME;
        checkOptions(by, limit);
        RangeSpec rangeSpec = readRangeSpec(call, keyPosition + 1, by);
        set = call.keyspace().sortedSet(call.key(keyPosition));
        ranks = by == By.RANK ? rangeSpec.in(set) : rangeSpec.in(set).page(offset, limit, direction);
    }

    boolean isByLex() {
        return byLex;
    }

    RankRange ranks() {
        return ranks;
    }

    void reply(Reply reply) {
        visit(ReplyLayout.of(reply, withScores).begin(reply, ranks.count()));
    }

    void visit(ObjDoubleConsumer<Bytes> visitor) {
        ranks.visit(set, direction, visitor);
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

    /** In a descending range by score or by member, the upper bound comes first. */
    private RangeSpec readRangeSpec(Call call, int position, By by) {
        int min = direction == Direction.ASCENDING ? position : position + 1;
        int max = direction == Direction.ASCENDING ? position + 1 : position;
        return switch (by) {
            case RANK -> RangeSpec.ofRanks(call, position, position + 1, direction);
            case SCORE -> RangeSpec.ofScores(call, min, max);
            case NAME -> RangeSpec.ofLex(call, min, max);
        };
    }
}
