package io.mortise.lists;

import io.mortise.api.command.Reply;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;

/**
 * A range of a list's indexes, which may be empty.
 *
 * @param start the first index
 * @param length the number of elements
 */
record IndexRange(long start, long length) {

    /** Clips two inclusive indexes to a list of that size. A negative index counts from the end. */
    static IndexRange between(long first, long last, long size) {
        long start = Math.max(resolve(first, size), 0);
        long stop = Math.min(resolve(last, size), size - 1);
        return start > stop ? new IndexRange(0, 0) : new IndexRange(start, stop - start + 1);
    }

    /** At most that many elements at one end of a list of the size. */
    static IndexRange at(End end, long count, long size) {
        long length = Math.min(count, size);
        return new IndexRange(end == End.LEFT ? 0 : size - length, length);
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
