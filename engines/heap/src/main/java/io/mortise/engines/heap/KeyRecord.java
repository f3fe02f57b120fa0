package io.mortise.engines.heap;

import static io.mortise.engines.heap.memory.LittleEndian.getInt;
import static io.mortise.engines.heap.memory.LittleEndian.getLong;
import static io.mortise.engines.heap.memory.LittleEndian.putInt;
import static io.mortise.engines.heap.memory.LittleEndian.putLong;
import static io.mortise.engines.heap.memory.LittleEndian.putShort;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Expiry;
import io.mortise.engines.heap.index.KeyPointer;
import io.mortise.engines.heap.memory.Arena;
import io.mortise.engines.heap.memory.Slabs;
import io.mortise.engines.heap.packed.ValueFormat;
import org.jspecify.annotations.Nullable;

/**
 * A handle on the bytes that hold one key. It updates the partition's indexes when the record changes or moves.
 *
 * <pre>
 * bytes:      1        3           2              2                         0 or 8          0 or 8
 *         | flags | usage | name length | value length | name | value | field deadline | expiry time |
 *
 * flags:  | mark | overflow value | has field deadline | has expiry time | format: 4 bits |
 * </pre>
 *
 * A name or value that is in the {@link OverflowTable} is stood in for by its 4-byte number there; such a name has the length
 * -1. The field deadline is the earliest expiry time of a hash's fields. A record always lies in the smallest slot that
 * holds it, so its length tells how far it can grow in place.
 *
 * <p>Sessions and caches keep pushing expiry times a little further, and moving a key in the expiry index costs several
 * cache misses. So the index may have the key under an earlier time, and moves it only when that time comes. The record
 * keeps the difference, the <em>lag</em>, in the spare bits of its expiry time:
 *
 * <pre>
 * expiry time:  | 0 | time: 63 |   or   | 1 | lag: 20 | time: 43 |
 * </pre>
 */
abstract class KeyRecord {

    static final int NAME_LENGTH = 4;
    static final int VALUE_LENGTH = 6;
    static final int HEADER = 8;

    private static final int FORMAT_MASK = 0x0F;
    private static final int EXPIRES = 0x10;
    private static final int FIELDS_EXPIRE = 0x20;
    private static final int OVERFLOW_VALUE = 0x40;
    private static final int MARKED = 0x80;

    private static final int OVERFLOW_NAME = -1;

    private static final int TIME_BITS = 43;
    private static final long TIME_MASK = (1L << TIME_BITS) - 1;
    private static final long MAX_LAG = (1 << (Long.SIZE - 1 - TIME_BITS)) - 1;
    static final int MAX_INLINE_NAME = 256;

    static final int MAX_INLINE_VALUE = Arena.MAX_SLOT_BYTES - HEADER - MAX_INLINE_NAME - 2 * Long.BYTES;

    private final HeapPartition partition;
    private long pointer;
    private byte[] slab;
    private int offset;

    /** A copy of the record's first eight bytes. Another handle may have changed the usage or the mark since. */
    private long header;

    /** The value in the overflow table, once it has been looked up. */
    private @Nullable Object overflowValue;

    /** The slab is the one that holds the pointer's address. */
    KeyRecord(HeapPartition partition, long pointer, byte[] slab) {
        this.partition = partition;
        this.pointer = pointer;
        this.slab = slab;
        this.offset = Slabs.offset(KeyPointer.address(pointer));
        this.header = getLong(slab, offset);
    }

    /** Writes a record whose value fits in it, and returns its address. The caller adds it to the indexes. */
    static long write(HeapPartition partition, Bytes name, ValueFormat format, Bytes value, long expiresAt) {
        boolean inline = name.length() <= MAX_INLINE_NAME;
        boolean expires = expiresAt != Expiry.NEVER;
        int valueAt = HEADER + (inline ? name.length() : Integer.BYTES);
        long address = partition.arena().allocate(valueAt + value.length() + (expires ? Long.BYTES : 0));
        byte[] slab = partition.slabs().array(address);
        int offset = Slabs.offset(address);
        putInt(slab, offset, format.ordinal() | (expires ? EXPIRES : 0));
        putShort(slab, offset + NAME_LENGTH, inline ? name.length() : OVERFLOW_NAME);
        putShort(slab, offset + VALUE_LENGTH, value.length());
        if (inline) {
            name.copyTo(slab, offset + HEADER);
        } else {
            putInt(slab, offset + HEADER, partition.overflow().add(new OverflowBytes(name)));
        }
        value.copyTo(slab, offset + valueAt);
        if (expires) {
            putLong(slab, offset + valueAt + value.length(), Math.max(0, expiresAt));
        }
        return address;
    }

    public final Bytes name() {
        int length = nameLength();
        return length == OVERFLOW_NAME
                ? ((OverflowBytes) partition.overflow().get(getInt(slab, offset + HEADER))).bytes()
                : Bytes.wrap(slab, offset + HEADER, length);
    }

    public final ValueFormat format() {
        return ValueFormat.ofOrdinal((int) header & FORMAT_MASK);
    }

    public final void setFormat(ValueFormat format) {
        setFlags(FORMAT_MASK, format.ordinal());
    }

    public final int usage() {
        return (int) header >>> Byte.SIZE;
    }

    public final void setUsage(int usage) {
        int flagsAndUsage = usage << Byte.SIZE | Byte.toUnsignedInt(slab[offset]);
        putInt(slab, offset, flagsAndUsage);
        header = (header & -1L << Integer.SIZE) | Integer.toUnsignedLong(flagsAndUsage);
    }

    public final boolean isMarked() {
        return (slab[offset] & MARKED) != 0;
    }

    public final void setMarked(boolean marked) {
        set(MARKED, marked);
    }

    public final long expiresAt() {
        if (!has(EXPIRES)) {
            return Expiry.NEVER;
        }
        long stored = getLong(slab, offset + timeAt(EXPIRES));
        return stored < 0 ? stored & TIME_MASK : stored;
    }

    public final void setExpiresAt(long expiresAt) {
        if (expiresAt != expiresAt() && !postpone(expiresAt)) {
            int before = has(EXPIRES) ? 1 : 0;
            setTime(EXPIRES, expiresAt);
            partition.countExpiring((has(EXPIRES) ? 1 : 0) - before);
        }
    }

    public final long fieldDeadline() {
        return has(FIELDS_EXPIRE) ? getLong(slab, offset + timeAt(FIELDS_EXPIRE)) : Expiry.NEVER;
    }

    public final void setFieldDeadline(long deadline) {
        if (deadline != fieldDeadline()) {
            setTime(FIELDS_EXPIRE, deadline);
        }
    }

    public final void delete() {
        partition.expiryIndex().remove(indexedTime(), KeyPointer.position(pointer));
        partition.countExpiring(has(EXPIRES) ? -1 : 0);
        if (nameLength() == OVERFLOW_NAME) {
            partition.overflow().remove(getInt(slab, offset + HEADER));
        }
        releaseOverflowValue();
        partition.arena().free(KeyPointer.address(pointer));
        partition.removePointer(pointer);
    }

    final HeapPartition partition() {
        return partition;
    }

    final boolean hasName(Bytes name) {
        int length = nameLength();
        return length == OVERFLOW_NAME ? name.equals(name()) : name.equalsRange(slab, offset + HEADER, length);
    }

    /** The earlier of the expiry time and the field deadline, or {@link Expiry#NEVER}. */
    public final long deadline() {
        if (!has(FIELDS_EXPIRE)) {
            return expiresAt();
        }
        long key = expiresAt();
        long fields = fieldDeadline();
        return Long.compareUnsigned(key, fields) < 0 ? key : fields;
    }

    /** The time under which the expiry index has the record. It is at most the {@link #deadline()}. */
    final long indexedTime() {
        long stored = has(EXPIRES) ? getLong(slab, offset + timeAt(EXPIRES)) : 0;
        return stored < 0 ? (stored & TIME_MASK) - (stored >>> TIME_BITS & MAX_LAG) : deadline();
    }

    /** Moves the record to its {@link #deadline()} in the expiry index. */
    final void reindex() {
        setTime(EXPIRES, expiresAt());
    }

    final int recordLength() {
        return timeAt(EXPIRES) + (has(EXPIRES) ? Long.BYTES : 0);
    }

    final byte[] slab() {
        return slab;
    }

    /** Where in {@link #slab()} the value starts. */
    final int inlineStart() {
        return offset + valueAt();
    }

    final int inlineLength() {
        return (int) (header >>> (Byte.SIZE * VALUE_LENGTH));
    }

    final boolean hasOverflowValue() {
        return has(OVERFLOW_VALUE);
    }

    /** The value, if it is in the overflow table. */
    final @Nullable Object overflowValue() {
        if (overflowValue == null && has(OVERFLOW_VALUE)) {
            overflowValue = partition.overflow().get(getInt(slab, inlineStart()));
        }
        return overflowValue;
    }

    /** Replaces the value with one that goes into the overflow table. */
    final void setOverflowValue(ValueFormat format, Object value) {
        resetInline(Integer.BYTES);
        putInt(slab, inlineStart(), partition.overflow().add(value));
        set(OVERFLOW_VALUE, true);
        setFormat(format);
    }

    /** Replaces the value with bytes that fit in the record. */
    final void setInline(ValueFormat format, Bytes value) {
        Bytes content = value.array() == slab ? value.copy() : value; // It may be a view of this very record.
        resetInline(content.length());
        content.copyTo(slab, inlineStart());
        setFormat(format);
    }

    /** Replaces a range of the value in the record with an uninitialized gap. */
    final void spliceInline(int at, int removed, int inserted) {
        if (removed != inserted) {
            spliceRecord(valueAt() + at, removed, inserted);
            putShort(slab, offset + VALUE_LENGTH, inlineLength() - removed + inserted);
            header += (long) (inserted - removed) << (Byte.SIZE * VALUE_LENGTH);
        }
    }

    private void resetInline(int length) {
        if (has(OVERFLOW_VALUE)) {
            int number = getInt(slab, inlineStart());
            spliceInline(0, Integer.BYTES, length);
            partition.overflow().remove(number);
            overflowValue = null;
            set(OVERFLOW_VALUE, false);
        } else {
            spliceInline(0, inlineLength(), length);
        }
    }

    private void releaseOverflowValue() {
        if (has(OVERFLOW_VALUE)) {
            partition.overflow().remove(getInt(slab, inlineStart()));
        }
    }

    /** Sets an expiry time without a change to the expiry index, and tells whether that was possible. */
    private boolean postpone(long expiresAt) {
        if (!has(EXPIRES) || has(FIELDS_EXPIRE) || expiresAt < 0 || expiresAt > TIME_MASK) {
            return false;
        }
        long lag = expiresAt - indexedTime();
        if (lag < 0 || lag > MAX_LAG) {
            return false;
        }
        putLong(slab, offset + timeAt(EXPIRES), Long.MIN_VALUE | lag << TIME_BITS | expiresAt);
        return true;
    }

    private void setTime(int flag, long time) {
        long before = indexedTime();
        if (has(EXPIRES)) {
            putLong(slab, offset + timeAt(EXPIRES), expiresAt()); // This drops the lag.
        }
        boolean present = time != Expiry.NEVER;
        if (present != has(flag)) {
            spliceRecord(timeAt(flag), present ? 0 : Long.BYTES, present ? Long.BYTES : 0);
            set(flag, present);
        }
        if (present) {
            putLong(slab, offset + timeAt(flag), Math.max(0, time));
        }
        long after = deadline();
        if (after != before) {
            partition.expiryIndex().remove(before, KeyPointer.position(pointer));
            partition.expiryIndex().add(after, KeyPointer.position(pointer));
        }
    }

    /** Replaces a range of the record with a gap, in place if the size of its slot stays. The caller updates the header. */
    private void spliceRecord(int at, int removed, int inserted) {
        int length = recordLength();
        int newLength = length - removed + inserted;
        int tail = length - at - removed;
        if (Arena.slotBytes(newLength) == Arena.slotBytes(length)) {
            System.arraycopy(slab, offset + at + removed, slab, offset + at + inserted, tail);
            return;
        }
        long from = KeyPointer.address(pointer);
        long to = partition.arena().allocate(newLength);
        byte[] newSlab = partition.slabs().array(to);
        int newOffset = Slabs.offset(to);
        System.arraycopy(slab, offset, newSlab, newOffset, at);
        System.arraycopy(slab, offset + at + removed, newSlab, newOffset + at + inserted, tail);
        pointer = partition.repoint(pointer, to);
        slab = newSlab;
        offset = newOffset;
        partition.arena().free(from);
    }

    private int valueAt() {
        int nameLength = nameLength();
        return HEADER + (nameLength == OVERFLOW_NAME ? Integer.BYTES : nameLength);
    }

    /** Where in the record the time with that flag is, or would be. */
    private int timeAt(int flag) {
        return valueAt() + inlineLength() + (flag == EXPIRES && has(FIELDS_EXPIRE) ? Long.BYTES : 0);
    }

    private boolean has(int flag) {
        return ((int) header & flag) != 0;
    }

    private void set(int flag, boolean on) {
        setFlags(flag, on ? flag : 0);
    }

    private void setFlags(int mask, int flags) {
        slab[offset] = (byte) ((slab[offset] & ~mask) | flags);
        header = (header & ~(long) mask) | flags;
    }

    private int nameLength() {
        return (short) (header >>> (Byte.SIZE * NAME_LENGTH));
    }
}
