package io.mortise.api.command;

import io.mortise.api.keyspace.Key;
import java.util.List;

/**
 * The parsed arguments of {@code LMPOP}, {@code ZMPOP} and their blocking forms:
 * {@code numkeys key... <end> [COUNT count]}.
 *
 * @param first whether the request names the first of the two ends, such as {@code LEFT} or {@code MIN}
 */
public record MultiPop(List<Key> keys, boolean first, long count) {

    /** Parses the request. The position is that of {@code numkeys}, and the two tokens name the ends. */
    public static MultiPop read(Call call, int position, String firstEnd, String lastEnd) {
        long keyCount = call.integerIn(position, 1, Long.MAX_VALUE, "ERR numkeys should be greater than 0");
        if (keyCount >= call.count() - position - 1) {
            throw CommandException.syntax();
        }
        int afterKeys = position + 1 + (int) keyCount;
        Options options = call.options(afterKeys);
        boolean first = options.accept(firstEnd);
        if (!first && !options.accept(lastEnd)) {
            throw CommandException.syntax();
        }
        long count = options.accept("COUNT", 1)
                ? call.integerIn(options.next(), 1, Long.MAX_VALUE, "ERR count should be greater than 0")
                : 1;
        if (options.hasNext()) {
            throw CommandException.syntax();
        }
        return new MultiPop(call.keys(position + 1, afterKeys), first, count);
    }
}
