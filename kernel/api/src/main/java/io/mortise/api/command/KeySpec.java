package io.mortise.api.command;

import io.mortise.api.bytes.Numbers;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Says which arguments of a request are keys, as Redis's key specifications do. Position 0 holds the command's name.
 * The static methods cover the common cases.
 *
 * @param begin finds the position at which the keys start
 * @param find selects the keys from that position on
 * @param flags what the command does to those keys
 */
public record KeySpec(Begin begin, Find find, List<KeyFlag> flags) implements KeyFinder {

    /** One key at the position, as in {@code GET}. */
    public static KeySpec at(int position, KeyFlag... flags) {
        return range(position, 0, 1, flags);
    }

    /** Every argument from the position on is a key, as in {@code DEL}. */
    public static KeySpec from(int position, KeyFlag... flags) {
        return range(position, -1, 1, flags);
    }

    /** Evenly spaced keys, as in {@code MSET}. See {@link Range} for {@code last} and {@code step}. */
    public static KeySpec range(int position, int last, int step, KeyFlag... flags) {
        return new KeySpec(new Index(position), new Range(last, step, 0), List.of(flags));
    }

    /** A count at the position, followed by that many keys. */
    public static KeySpec counted(int position, KeyFlag... flags) {
        return new KeySpec(new Index(position), new Counted(1), List.of(flags));
    }

    /**
     * Keys whose positions cannot be declared. The command needs {@link Scope#SERVER} or a {@link KeyFinder} to use
     * them.
     */
    public static KeySpec unknown(KeyFlag... flags) {
        return new KeySpec(new Unknown(), new Unknown(), List.of(flags));
    }

    /** Returns whether the keys' positions depend only on the number of arguments. */
    public boolean isFixed() {
        return begin instanceof Index && find instanceof Range;
    }

    /** Finds no key if the flags include {@link KeyFlag#NOT_KEY}, or if a key count exceeds the number of arguments. */
    @Override
    public void find(Arguments arguments, IntConsumer positions) {
        int start = flags.contains(KeyFlag.NOT_KEY) ? -1 : begin.start(arguments);
        if (start > 0 && start < arguments.count()) {
            find.from(start, arguments, positions);
        }
    }

    /** How the start of the keys is found. */
    public sealed interface Begin {
        /** The position, or -1 if the request has no such keys. */
        int start(Arguments arguments);
    }

    /** How keys are picked once their start is known. */
    public sealed interface Find {
        /** Passes each key's position to the consumer. */
        void from(int start, Arguments arguments, IntConsumer positions);
    }

    /** The keys start at a fixed position. */
    public record Index(int position) implements Begin {
        @Override
        public int start(Arguments arguments) {
            return position;
        }
    }

    /**
     * The keys start after a keyword. The search for it runs forwards from {@code searchFrom}. A negative
     * {@code searchFrom} counts from the end, and the search then runs backwards.
     */
    public record Keyword(String keyword, int searchFrom) implements Begin {
        @Override
        public int start(Arguments arguments) {
            int step = searchFrom < 0 ? -1 : 1;
            int first = searchFrom < 0 ? arguments.count() + searchFrom : searchFrom;
            for (int position = first; position > 0 && position < arguments.count(); position += step) {
                if (arguments.is(position, keyword)) {
                    return position + 1;
                }
            }
            return -1;
        }
    }

    /**
     * Evenly spaced keys.
     *
     * @param last the distance from the first key to the last. A negative value counts from the end: -1 is the last
     *     argument.
     * @param step the distance between two keys
     * @param limit if above 1, only the first {@code 1/limit} of the remaining arguments hold keys
     */
    public record Range(int last, int step, int limit) implements Find {
        @Override
        public void from(int start, Arguments arguments, IntConsumer positions) {
            int end = last >= 0 ? start + last : start + (arguments.count() - start) / Math.max(limit, 1) + last;
            for (int position = start; position <= end && position < arguments.count(); position += step) {
                positions.accept(position);
            }
        }
    }

    /** A count, then that many keys, {@code step} apart. */
    public record Counted(int step) implements Find {
        @Override
        public void from(int start, Arguments arguments, IntConsumer positions) {
            long count = Numbers.parseOr(arguments.bytes(start), 0);
            if (count <= (arguments.count() - start - 1) / step) {
                for (int index = 0; index < count; index++) {
                    positions.accept(start + 1 + index * step);
                }
            }
        }
    }

    /** The positions cannot be declared. */
    public record Unknown() implements Begin, Find {
        @Override
        public int start(Arguments arguments) {
            return -1;
        }

        @Override
        public void from(int start, Arguments arguments, IntConsumer positions) {}
    }
}
