package io.mortise.engines.heap.stream;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StreamId;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.common.ListpackSize;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Neighbouring entries in one array. Those with the field names of the first hold only their values.
 *
 * <pre>
 * block:  | names | trimmed entries | entry | entry | ... | room |
 *         0       namesEnd          start                 end
 * entry:  | millis - base.millis | sequence | 2 * body length + (1 if it has its own names) | body |
 * names, body:  | length | bytes | length | bytes | ...
 * </pre>
 *
 * <p>Numbers are {@link Varints}. Bytes before {@code end} never change: trimming moves {@code start}, and any other
 * removal makes a new array. A frozen view therefore shares the array, and a writer copies only this object.
 */
final class StreamBlock {
    /** Caps a new block's first capacity, because one huge entry does not predict the next. */
    private static final int MAX_FIRST_CAPACITY = 16 << 10;

    /** This object, its ids, its array's header and its place in the tree. */
    private static final int OVERHEAD = 144;

    /** No entry is below this id, and those of the previous block all are. */
    final StreamId base;

    final int generation;
    private final int namesEnd;
    private byte[] array;
    private int start;
    private int end;
    private int size;
    private StreamId lastAdded;
    private int added;
    private long listpackSize;

    /** An empty block for an entry that is about to be added. It expects to grow as long as the one before it. */
    StreamBlock(StreamId base, List<Bytes> fields, @Nullable StreamBlock previous, int generation) {
        this.base = base;
        this.generation = generation;
        this.lastAdded = base;
        this.namesEnd = packedLength(fields, 0, 2);
        int expected = previous == null ? 0 : Math.min(previous.end, MAX_FIRST_CAPACITY);
        this.array = new byte[Math.max(namesEnd, expected + expected / 16)];
        this.start = namesEnd;
        this.end = pack(fields, 0, 2, 0);
        this.listpackSize = ListpackSize.ofEmptyStreamBlock(fields);
    }

    StreamBlock(StreamBlock original, int generation) {
        this.base = original.base;
        this.generation = generation;
        this.namesEnd = original.namesEnd;
        this.array = original.array;
        this.start = original.start;
        this.end = original.end;
        this.size = original.size;
        this.lastAdded = original.lastAdded;
        this.added = original.added;
        this.listpackSize = original.listpackSize;
    }

    int size() {
        return size;
    }

    /** The id that was added last, which may have been removed since. */
    StreamId lastAdded() {
        return lastAdded;
    }

    StreamId firstId() {
        Cursor cursor = new Cursor();
        cursor.advance();
        return cursor.id();
    }

    long bytesUsed() {
        return OVERHEAD + (long) array.length;
    }

    /** Whether the entry fits. The block is measured as Redis would its node, so that both end at the same entry. */
    boolean accepts(List<Bytes> fields, EncodingRules encodingRules) {
        return encodingRules.streamBlockAccepts(added, listpackSize, fields);
    }

    void add(StreamId id, List<Bytes> fields) {
        boolean ownNames = !hasNamesOf(fields);
        int first = ownNames ? 0 : 1;
        int step = ownNames ? 1 : 2;
        int bodyLength = packedLength(fields, first, step);
        long millis = id.millis() - base.millis();
        long shape = 2L * bodyLength + (ownNames ? 1 : 0);
        reserve(Varints.width(millis) + Varints.width(id.sequence()) + Varints.width(shape) + bodyLength);
        int position = Varints.write(array, end, millis);
        position = Varints.write(array, position, id.sequence());
        end = pack(fields, first, step, Varints.write(array, position, shape));
        listpackSize += ListpackSize.ofStreamEntry(base, id, fields, ownNames);
        lastAdded = id;
        added++;
        size++;
    }

    /** Gives up the room for more entries, if that is worth a copy. */
    void seal() {
        if (array.length - end > end / 8) {
            array = Arrays.copyOf(array, end);
        }
    }

    /** Removes an entry, and tells whether it was there. */
    boolean remove(StreamId id) {
        Cursor cursor = new Cursor();
        if (!cursor.seek(id) || cursor.compareTo(id) != 0) {
            return false;
        }
        if (cursor.at == start) {
            start = cursor.next;
        } else {
            cut(cursor.at, cursor.next);
        }
        size--;
        return true;
    }

    /** Removes the oldest entries: that many, and then those below the id. */
    void trim(long count, StreamId minId) {
        Cursor cursor = new Cursor();
        for (int removed = 0; cursor.advance() && (removed < count || cursor.compareTo(minId) < 0); removed++) {
            start = cursor.next;
            size--;
        }
    }

    /** Visits the block's part of a range, and tells whether the range may go on in the next block. */
    boolean visitUp(RangeVisit range) {
        Cursor cursor = new Cursor();
        List<Bytes> names = names();
        for (boolean more = cursor.seek(range.low); more; more = cursor.advance()) {
            if (cursor.compareTo(range.high) > 0 || !cursor.offer(range, names)) {
                return false;
            }
        }
        return true;
    }

    /** Like {@link #visitUp}, for the previous block. Entries can only be found going up, so it first notes them. */
    boolean visitDown(RangeVisit range) {
        Cursor cursor = new Cursor();
        int[] positions = new int[size];
        int found = 0;
        for (boolean more = cursor.seek(range.low);
                more && cursor.compareTo(range.high) <= 0;
                more = cursor.advance()) {
            positions[found++] = cursor.at;
        }
        List<Bytes> names = names();
        while (found > 0) {
            cursor.next = positions[--found];
            cursor.advance();
            if (!cursor.offer(range, names)) {
                return false;
            }
        }
        return base.isAfter(range.low);
    }

    private List<Bytes> names() {
        List<Bytes> names = new ArrayList<>();
        for (int position = 0; position < namesEnd; ) {
            position = unpack(position, names);
        }
        return names;
    }

    private boolean hasNamesOf(List<Bytes> fields) {
        int position = 0;
        int index = 0;
        for (; index < fields.size() && position < namesEnd; index += 2) {
            int length = (int) Varints.read(array, position);
            position += Varints.width(length) + length;
            if (!fields.get(index).equalsRange(array, position - length, length)) {
                return false;
            }
        }
        return index == fields.size() && position == namesEnd;
    }

    private void cut(int from, int to) {
        byte[] rest = new byte[namesEnd + (from - start) + (end - to)];
        System.arraycopy(array, 0, rest, 0, namesEnd);
        System.arraycopy(array, start, rest, namesEnd, from - start);
        System.arraycopy(array, to, rest, namesEnd + (from - start), end - to);
        array = rest;
        start = namesEnd;
        end = rest.length;
    }

    private void reserve(int length) {
        if (length > array.length - end) {
            array = Arrays.copyOf(array, end + Math.max(length, end));
        }
    }

    /** Adds the field at the position to the list, and returns the position after it. */
    private int unpack(int position, List<Bytes> fields) {
        int length = (int) Varints.read(array, position);
        int offset = position + Varints.width(length);
        fields.add(Bytes.wrap(array, offset, length));
        return offset + length;
    }

    private int pack(List<Bytes> fields, int first, int step, int position) {
        int next = position;
        for (int index = first; index < fields.size(); index += step) {
            Bytes field = fields.get(index);
            next = Varints.write(array, next, field.length());
            field.copyTo(array, next);
            next += field.length();
        }
        return next;
    }

    private static int packedLength(List<Bytes> fields, int first, int step) {
        int total = 0;
        for (int index = first; index < fields.size(); index += step) {
            int length = fields.get(index).length();
            total += Varints.width(length) + length;
        }
        return total;
    }

    /** Steps through the entries, reading only their headers. It starts before the first. */
    private final class Cursor {
        int at;
        int next = start;
        private long millis;
        private long sequence;
        private boolean ownNames;
        private int body;

        /** Goes to the next entry, and tells whether there is one. */
        boolean advance() {
            if (next == end) {
                return false;
            }
            at = next;
            millis = base.millis() + number();
            sequence = number();
            long shape = number();
            ownNames = (shape & 1) != 0;
            body = next;
            next += (int) (shape >>> 1);
            return true;
        }

        /** Goes to the first entry that is not below the id, and tells whether there is one. */
        boolean seek(StreamId id) {
            while (advance()) {
                if (compareTo(id) >= 0) {
                    return true;
                }
            }
            return false;
        }

        StreamId id() {
            return new StreamId(millis, sequence);
        }

        int compareTo(StreamId other) {
            return id().compareTo(other);
        }

        /** Passes the entry to the visitor, and returns whether the visitor wants more. */
        boolean offer(RangeVisit range, List<Bytes> names) {
            range.fields.clear();
            for (int position = body, index = 0; position < next; index++) {
                if (!ownNames) {
                    range.fields.add(names.get(index));
                }
                position = unpack(position, range.fields);
            }
            return range.accept(id());
        }

        private long number() {
            long number = array[next];
            if (number >= 0) {
                next++;
                return number;
            }
            number = Varints.read(array, next);
            next += Varints.width(number);
            return number;
        }
    }
}
