package io.mortise.api.command;

import io.mortise.api.bytes.Numbers;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * Where a run of keys stands in a request, in the terms of Redis's key specifications. The command's name is at
 * position 0.
 *
 * @param begin where the search starts
 * @param find which words, from there, are keys
 * @param flags what the command does to them
 */
public record KeySpec(Begin begin, Find find, List<KeyFlag> flags) implements KeyFinder {

    /** One key. */
    public static KeySpec at(int position, KeyFlag... flags) {
        return range(position, 0, 1, flags);
    }

    /** Every word from the position on. */
    public static KeySpec from(int position, KeyFlag... flags) {
        return range(position, -1, 1, flags);
    }

    /** See {@link Range} for {@code last} and {@code step}. */
    public static KeySpec range(int position, int last, int step, KeyFlag... flags) {
        return new KeySpec(new Index(position), new Range(last, step, 0), List.of(flags));
    }

    /** A count at the position, followed by that many keys. */
    public static KeySpec counted(int position, KeyFlag... flags) {
        return new KeySpec(new Index(position), new Counted(1), List.of(flags));
    }

    /** Keys that only the handler can find. The command needs {@link Scope#SERVER} or a {@link KeyFinder} for them. */
    public static KeySpec unknown(KeyFlag... flags) {
        return new KeySpec(new Unknown(), new Unknown(), List.of(flags));
    }

    /** Whether the positions follow from the number of words alone. */
    public boolean isFixed() {
        return begin instanceof Index && find instanceof Range;
    }

    /** Finds nothing for a {@link KeyFlag#NOT_KEY} spec, or where a count does not fit the request. */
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
        /** Gives each key's position. */
        void from(int start, Arguments arguments, IntConsumer positions);
    }

    /** At a fixed position. */
    public record Index(int position) implements Begin {
        @Override
        public int start(Arguments arguments) {
            return position;
        }
    }

    /** After the keyword, which is sought from {@code searchFrom} on, or backwards from the end if that is negative. */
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
     * @param last the last key's distance from the first, or, if negative, its place from the end (-1 is the last word)
     * @param step the distance between keys
     * @param limit if above 1, keys fill only that fraction of the remaining words (2 is the first half)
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

    /** Cannot be told from the declaration. */
    public record Unknown() implements Begin, Find {
        @Override
        public int start(Arguments arguments) {
            return -1;
        }

        @Override
        public void from(int start, Arguments arguments, IntConsumer positions) {}
    }
}
