package io.mortise.arrays;

import static io.mortise.arrays.Indexes.isBelow;
import static io.mortise.arrays.Slice.LONG;
import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.value.SortedMapValue;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An array in a key's map, for the time of one command. A command that changes it must end with {@link #finish}.
 *
 * <pre>
 * field                                   value
 * empty                                   | count: 8 | length: 8 | next insert index: 8 |
 * 0x00 + n, then an index in n bytes      a value of more than 253 bytes
 * 0x10 + n, then a slice's number         a {@link Slice} that has at least one element
 * </pre>
 *
 * A number takes no more bytes than it needs, so the fields sort by their numbers and are short enough to be found quickly.
 */
final class SparseArray {

    private static final Bytes HEADER = Bytes.EMPTY;
    private static final int LONG_VALUE_FIELD = 0x00;
    private static final int SLICE_FIELD = 0x10;
    private static final int MOST_PREFETCHED = 32;

    private final SortedMapValue map;
    private boolean hasReadHeader;
    private boolean isHeaderChanged;
    private long count;
    private long length;
    private long nextInsertIndex;

    SparseArray(SortedMapValue map) {
        this.map = map;
    }

    /** The array in the command's key. It is empty if the key does not exist. */
    static SparseArray of(Call call) {
        return new SparseArray(call.keyspace().map(call.key(1), ArraysExtension.TYPE));
    }

    /** The field with the element that an argument names, for {@code Command.Builder.element}. */
    static Bytes fieldFor(Bytes index) {
        return sliceField(Indexes.parsePlain(index));
    }

    /** A hint that the elements at these indexes will be used next. */
    void prefetch(long[] indexes) {
        Bytes[] fields = new Bytes[Math.min(indexes.length, MOST_PREFETCHED)];
        Arrays.setAll(fields, next -> sliceField(indexes[next]));
        map.prefetch(Arrays.asList(fields));
    }

    /** The number of elements. */
    long count() {
        readHeader();
        return count;
    }

    /** One more than the highest index that has an element. */
    long length() {
        readHeader();
        return length;
    }

    /** Where {@code ARINSERT} writes next. It is {@link Indexes#LIMIT} once the highest index has been written. */
    long nextInsertIndex() {
        readHeader();
        return nextInsertIndex;
    }

    void setNextInsertIndex(long index) {
        readHeader();
        nextInsertIndex = index;
        isHeaderChanged = true;
    }

    long sliceCount() {
        return map.size() - map.countBelow(sliceField(0));
    }

    @Nullable
    Bytes get(long index) {
        Bytes slice = map.get(sliceField(index));
        int slot = Slice.slotOf(index);
        int code = slice == null ? Slice.EMPTY_SLOT : Slice.code(slice, slot);
        return slice == null || code == Slice.EMPTY_SLOT ? null : value(slice, index, code, Slice.offset(slice, slot));
    }

    /** Visits the elements from one index to another, both included, in either direction, while the visitor returns true. */
    void visit(long start, long end, ElementVisitor visitor) {
        if (isBelow(end, start)) {
            map.visit(sliceRankAfter(start) - 1, true, (field, slice) -> visitDown(field, slice, start, end, visitor));
        } else {
            map.visitFrom(sliceField(start), (field, slice) -> visitUp(field, slice, start, end, visitor));
        }
    }

    /** The number of elements from one index up to another, both included. */
    long countBetween(long low, long high) {
        long[] found = {0};
        map.visitFrom(sliceField(low), (field, slice) -> {
            long base = firstIndexOf(field);
            if (isBelow(high, base)) {
                return false;
            }
            found[0] += Slice.count(slice, slotFrom(low, base), slotUpTo(high, base) + 1);
            return true;
        });
        return found[0];
    }

    /** Sets consecutive positions, and returns how many of them were empty. The values must not be views of this array. */
    long set(long index, List<Bytes> values) {
        long added = 0;
        for (int done = 0, part; done < values.size(); done += part) {
            part = Math.min(values.size() - done, Slice.SLOTS - Slice.slotOf(index + done));
            added += change(index + done, part == values.size() ? values : values.subList(done, done + part));
        }
        if (added > 0) {
            readHeader();
            count += added;
            length = Indexes.max(length, index + values.size());
            isHeaderChanged = true;
        }
        return added;
    }

    /** Empties the positions from one index up to another, both included, and returns how many had an element. */
    long delete(long low, long high) {
        if (count() == 0) {
            return 0;
        }
        long lastOfFirstSlice = low | (Slice.SLOTS - 1);
        long deleted = clear(low, Indexes.min(high, lastOfFirstSlice));
        if (isBelow(lastOfFirstSlice, high)) {
            long firstOfLastSlice = high - Slice.slotOf(high);
            deleted += clear(firstOfLastSlice, high) + deleteSlices(lastOfFirstSlice + 1, firstOfLastSlice);
        }
        if (deleted > 0) {
            count -= deleted;
            isHeaderChanged = true;
            if (!isBelow(high, length - 1)) {
                length = 0;
                visit(low, 0, (index, value) -> {
                    length = index + 1;
                    return false;
                });
            }
        }
        return deleted;
    }

    /** Stores the header if it has changed. An array with no element leaves the map empty, which deletes its key. */
    void finish() {
        if (isHeaderChanged && count == 0) {
            map.remove(HEADER);
        } else if (isHeaderChanged) {
            byte[] header = new byte[3 * Long.BYTES];
            LONG.set(header, 0, count);
            LONG.set(header, Long.BYTES, length);
            LONG.set(header, 2 * Long.BYTES, nextInsertIndex);
            map.write(HEADER, 0, Bytes.wrap(header));
        }
    }

    private void readHeader() {
        Bytes header = hasReadHeader ? null : map.get(HEADER);
        hasReadHeader = true;
        if (header != null) {
            count = (long) LONG.get(header.array(), header.offset());
            length = (long) LONG.get(header.array(), header.offset() + Long.BYTES);
            nextInsertIndex = (long) LONG.get(header.array(), header.offset() + 2 * Long.BYTES);
        }
    }

    /** Empties positions of one slice, and returns how many had an element. */
    private int clear(long low, long high) {
        return -change(low, Collections.<@Nullable Bytes>nCopies((int) (high - low) + 1, null));
    }

    /** Deletes whole slices, from the first index of one up to but not including another. */
    private long deleteSlices(long from, long to) {
        long deleted = from == to ? 0 : countBetween(from, to - 1);
        if (deleted > 0) {
            removeFields(sliceField(from), sliceField(to));
            removeFields(field(LONG_VALUE_FIELD, from), field(LONG_VALUE_FIELD, to));
        }
        return deleted;
    }

    private void removeFields(Bytes from, Bytes to) {
        long rank = map.countBelow(from);
        map.removeRange(rank, map.countBelow(to) - rank);
    }

    /** Sets or empties positions of one slice, and returns by how much its count has changed. */
    private int change(long index, List<? extends @Nullable Bytes> values) {
        Bytes field = sliceField(index);
        Bytes stored = map.get(field);
        Bytes old = stored == null ? Slice.EMPTY : stored;
        int first = Slice.slotOf(index);
        Bytes only = values.size() == 1 ? values.get(0) : null;
        if (only != null && Slice.codeFor(only) == Slice.code(old, first) && Slice.codeFor(only) != Slice.LONG_VALUE) {
            map.write(field, Slice.offset(old, first), only);
            return 0;
        }
        if (only != null && fitsAtEnd(old, first, only)) {
            map.write(field, Slice.offset(old, first), only);
            map.write(field, first, Bytes.wrap(new byte[] {(byte) Slice.codeFor(only)}));
            return 1;
        }
        int before = Slice.count(old, first, first + values.size());
        if (before == 0 && values.get(0) == null) {
            return 0;
        }
        int replacedLongValues = 0;
        for (int next = 0; next < values.size(); next++) {
            replacedLongValues |= Slice.code(old, first + next) == Slice.LONG_VALUE ? 1 << next : 0;
        }
        Bytes changed = Slice.with(old, first, values);
        store(field, changed, stored == null ? 0 : stored.length(), stored == null && index != 0 && index == length());
        for (int next = 0; next < values.size(); next++) {
            if (Slice.code(changed, first + next) == Slice.LONG_VALUE) {
                map.put(field(LONG_VALUE_FIELD, index + next), requireNonNull(values.get(next)));
            } else if ((replacedLongValues >>> next & 1) != 0) {
                map.remove(field(LONG_VALUE_FIELD, index + next));
            }
        }
        return Slice.count(changed, first, first + values.size()) - before;
    }

    /** Whether a short value can go after the slice's last element, in its unused room. */
    private static boolean fitsAtEnd(Bytes slice, int slot, Bytes value) {
        return Slice.codeFor(value) != Slice.LONG_VALUE
                && !value.isEmpty()
                && Slice.count(slice, slot, Slice.SLOTS) == 0
                && Slice.offset(slice, slot) + value.length() <= slice.length();
    }

    /**
     * A slice that grows and still has empty slots gets spare room, so that most changes are made in place. Its room
     * doubles, up to what 32 elements of the present sizes would take. A slice that continues the array without a gap gets
     * all that room at once, since more elements are likely to follow.
     */
    private void store(Bytes field, Bytes slice, int room, boolean isAppended) {
        int elements = Slice.count(slice, 0, Slice.SLOTS);
        if (elements == 0) {
            map.remove(field);
        } else if (slice.length() <= room && slice.length() > room / 2) {
            map.write(field, 0, slice);
        } else {
            boolean grows = room > 0 && slice.length() > room;
            int whenFull = Slice.SLOTS + (slice.length() - Slice.SLOTS) * Slice.SLOTS / elements;
            int length = isAppended ? whenFull : grows ? Math.min(2 * slice.length() - 1, whenFull) : slice.length();
            map.put(field, length == slice.length() ? slice : Bytes.wrap(Arrays.copyOf(slice.array(), length)));
        }
    }

    private boolean visitUp(Bytes field, Bytes slice, long low, long high, ElementVisitor visitor) {
        long base = firstIndexOf(field);
        if (isBelow(high, base)) {
            return false;
        }
        int last = slotUpTo(high, base);
        for (int slot = slotFrom(low, base), offset = Slice.offset(slice, slot); slot <= last; slot++) {
            int code = Slice.code(slice, slot);
            if (code != Slice.EMPTY_SLOT && !visitor.visit(base + slot, value(slice, base + slot, code, offset))) {
                return false;
            }
            offset += Slice.length(code);
        }
        return base + last != high;
    }

    private boolean visitDown(Bytes field, Bytes slice, long high, long low, ElementVisitor visitor) {
        if (field.isEmpty() || field.at(0) < SLICE_FIELD) {
            return false;
        }
        long base = firstIndexOf(field);
        if (isBelow(base + Slice.SLOTS - 1, low)) {
            return false;
        }
        int first = slotFrom(low, base);
        for (int slot = slotUpTo(high, base), offset = Slice.offset(slice, slot + 1); slot >= first; slot--) {
            int code = Slice.code(slice, slot);
            offset -= Slice.length(code);
            if (code != Slice.EMPTY_SLOT && !visitor.visit(base + slot, value(slice, base + slot, code, offset))) {
                return false;
            }
        }
        return base + first != low;
    }

    private Bytes value(Bytes slice, long index, int code, int offset) {
        return code == Slice.LONG_VALUE
                ? requireNonNull(map.get(field(LONG_VALUE_FIELD, index)))
                : Bytes.wrap(slice.array(), slice.offset() + offset, code - 1);
    }

    private long sliceRankAfter(long index) {
        return map.countBelow(field(SLICE_FIELD, (index >>> Slice.SHIFT) + 1));
    }

    /** The first slot from that index on, in the slice that starts at the base. */
    private static int slotFrom(long low, long base) {
        return isBelow(low, base) ? 0 : (int) (low - base);
    }

    private static int slotUpTo(long high, long base) {
        return (int) Indexes.min(high - base, Slice.SLOTS - 1);
    }

    private static Bytes sliceField(long index) {
        return field(SLICE_FIELD, index >>> Slice.SHIFT);
    }

    private static Bytes field(int kind, long number) {
        int width = Long.BYTES - Long.numberOfLeadingZeros(number) / Byte.SIZE;
        byte[] field = new byte[1 + Long.BYTES];
        field[0] = (byte) (kind + width);
        LONG.set(field, 1, Long.reverseBytes(number << (Long.SIZE - Byte.SIZE * width)));
        return Bytes.wrap(field, 0, 1 + width);
    }

    private static long firstIndexOf(Bytes sliceField) {
        long number = 0;
        for (int position = 1; position < sliceField.length(); position++) {
            number = number << Byte.SIZE | (sliceField.at(position) & 0xff);
        }
        return number << Slice.SHIFT;
    }

    /** Is given elements, and returns whether it wants more. It must not change the array. */
    interface ElementVisitor {
        boolean visit(long index, Bytes value);
    }
}
