package io.mortise.lists;

import io.mortise.api.command.Reply;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;

/**
 * A run of a list's elements, which may be empty.
 *
 * @param start the index of the leftmost
 * @param length how many there are
 */
record Span(long start, long length) {

    /** The elements between two indexes, both included, that lie in a list of the size. -1 is the last element. */
    static Span between(long first, long last, long size) {
        long start = Math.max(resolve(first, size), 0);
        long stop = Math.min(resolve(last, size), size - 1);
        return start > stop ? new Span(0, 0) : new Span(start, stop - start + 1);
    }

    /** At most that many elements at one end of a list of the size. */
    static Span at(End end, long count, long size) {
        long length = Math.min(count, size);
        return new Span(end == End.LEFT ? 0 : size - length, length);
    }

    private static long resolve(long index, long size) {
        return index < 0 ? size + index : index;
    }

    boolean isEmpty() {
        return length == 0;
    }

    /** Replies with the elements as an array, beginning with the one nearest the given end. */
    void reply(Reply reply, ListValue list, End from) {
        reply.array(length);
        if (!isEmpty()) {
            long[] left = {length};
            list.visit(from == End.LEFT ? start : start + length - 1, from.opposite(), element -> {
                reply.bulk(element);
                return --left[0] > 0;
            });
        }
    }
}
