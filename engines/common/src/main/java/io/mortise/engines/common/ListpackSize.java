package io.mortise.engines.common;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.value.StreamId;
import java.util.List;

/** The bytes that elements would take in a Redis listpack. The settings for lists and streams limit this size. */
public final class ListpackSize {

    /** The size of a listpack without elements. */
    public static final int EMPTY = 7;

    /** The size of the smallest element. */
    public static final int MIN_ELEMENT = 2;

    /** The size of a stream's block without its field names and entries. */
    private static final int STREAM_BLOCK_OVERHEAD = 15;

    /** The size of a stream's entry without its id and fields. */
    private static final int STREAM_ENTRY_OVERHEAD = 4;

    private ListpackSize() {}

    /** The size of one element: a tag, the content, and the length of both in groups of seven bits. */
    public static int of(Bytes element) {
        if (Numbers.isInteger(element)) {
            return ofInteger(Numbers.parseOr(element, 0));
        }
        int length = element.length();
        int tagged = length + (length < 64 ? 1 : length < 4096 ? 2 : 5);
        return tagged + (Integer.SIZE - Integer.numberOfLeadingZeros(tagged) + 6) / 7;
    }

    /** The size of a stream's block before its first entry is added. The block holds that entry's field names. */
    public static long ofEmptyStreamBlock(List<Bytes> firstFields) {
        return STREAM_BLOCK_OVERHEAD + ofEverySecond(firstFields, 0);
    }

    /**
     * The size that an entry adds to a block of a stream.
     *
     * @param base the id of the block's first entry
     * @param fields the entry's names and values, alternating
     * @param hasOwnNames whether the entry's field names differ from those of the block's first entry
     */
    public static long ofStreamEntry(StreamId base, StreamId id, List<Bytes> fields, boolean hasOwnNames) {
        long names = hasOwnNames ? ofInteger(fields.size() / 2) + ofEverySecond(fields, 0) : 0;
        return ofEverySecond(fields, 1)
                + names
                + STREAM_ENTRY_OVERHEAD
                + ofInteger(id.millis() - base.millis())
                + ofInteger(id.sequence() - base.sequence());
    }

    private static int ofInteger(long number) {
        if (number >= 0 && number <= Byte.MAX_VALUE) {
            return MIN_ELEMENT;
        }
        int bits = Long.SIZE + 1 - Long.numberOfLeadingZeros(number < 0 ? ~number : number);
        if (bits <= 13) {
            return 3;
        }
        return MIN_ELEMENT + (bits <= Integer.SIZE ? (bits + 7) / Byte.SIZE : Long.BYTES);
    }

    private static long ofEverySecond(List<Bytes> elements, int first) {
        long total = 0;
        for (int index = first; index < elements.size(); index += 2) {
            total += of(elements.get(index));
        }
        return total;
    }
}
