package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A hash table that finds most fields of a {@link LargeMap} with two cache misses, where the tree takes seven. A field has
 * two possible slots, and can lose its slot to another field, so a miss here proves nothing. Only writes change the table.
 */
final class FieldCache {
    private static final int TAIL_BYTES = 7;
    private static final int MIN_SLOTS = 8;

    /** The fields of a smaller table stay in the processor's cache. */
    private static final int LEAST_PREFETCHED_SLOTS = 1 << 10;

    /** Filling a larger table anew would hold up the key for too long. */
    private static final int MAX_SLOTS = 1 << 18;

    /** 2^64 divided by the golden ratio. It spreads consecutive numbers with no collisions. */
    private static final long SPREAD = 0x9e3779b97f4a7c15L;

    private final @Nullable MapField[] slots;

    /** Takes what a prefetch reads, so that the compiler keeps the reads. */
    @SuppressWarnings("UnusedVariable")
    private long touched;

    /** An empty table for that many fields. */
    FieldCache(long fields) {
        slots = new MapField[slotsFor(fields)];
    }

    /**
     * The field's last bytes, which tell it from any other field if it is short.
     *
     * <pre>
     * | the length, up to 8: 8 bits | the last 7 bytes, padded in front with zeros |
     * </pre>
     */
    static long tailOf(Bytes field) {
        long bytes = 0;
        for (int index = Math.max(0, field.length() - TAIL_BYTES); index < field.length(); index++) {
            bytes = bytes << Byte.SIZE | (field.array()[field.offset() + index] & 0xff);
        }
        return (long) Math.min(field.length(), TAIL_BYTES + 1) << (TAIL_BYTES * Byte.SIZE) | bytes;
    }

    /** Whether the table has about the right size for that many fields. */
    boolean suits(long fields) {
        int wanted = slotsFor(fields);
        return wanted <= slots.length && wanted >= slots.length / 4;
    }

    @Nullable
    MapField get(Bytes field) {
        long tail = tailOf(field);
        int slot = slotOf(tail);
        return is(slots[slot], tail, field) ? slots[slot] : is(slots[slot ^ 1], tail, field) ? slots[slot ^ 1] : null;
    }

    /** Loads the fields' slots, then their objects and then the starts of their values, so that each step's misses overlap. */
    void prefetch(List<Bytes> fields) {
        if (slots.length < LEAST_PREFETCHED_SLOTS) {
            return;
        }
        @Nullable MapField[] found = new MapField[fields.size()];
        for (int index = 0; index < found.length; index++) {
            found[index] = slots[slotOf(tailOf(fields.get(index)))];
        }
        long loaded = 0;
        for (MapField field : found) {
            loaded += field == null ? 0 : field.tail;
        }
        for (MapField field : found) {
            loaded += field == null ? 0 : field.touch();
        }
        touched = loaded;
    }

    /**
     * Adds a field. If both its slots are taken, it replaces a field with a short value, since the newest field and those
     * with long values are the likeliest to be used again.
     */
    void put(MapField field) {
        int home = slotOf(field.tail);
        int slot = slots[home] == null || (slots[home ^ 1] != null && isShort(slots[home])) ? home : home ^ 1;
        if (isShort(slots[slot]) || field.hasSeveralPages()) {
            slots[slot] = field;
        }
    }

    @SuppressWarnings("ReferenceEquality")
    void remove(MapField field) {
        int home = slotOf(field.tail);
        int slot = slots[home] == field ? home : home ^ 1;
        if (slots[slot] == field) {
            slots[slot] = null;
        }
    }

    private static boolean isShort(@Nullable MapField field) {
        return field == null || !field.hasSeveralPages();
    }

    private static boolean is(@Nullable MapField held, long tail, Bytes field) {
        return held != null && held.tail == tail && (field.length() <= TAIL_BYTES || held.field.equals(field));
    }

    private int slotOf(long tail) {
        return (int) ((tail * SPREAD) >>> Long.numberOfLeadingZeros(slots.length - 1L));
    }

    private static int slotsFor(long fields) {
        return (int) Math.min(Math.max(Long.highestOneBit(fields) << 2, MIN_SLOTS), MAX_SLOTS);
    }
}
