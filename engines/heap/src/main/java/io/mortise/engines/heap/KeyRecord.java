package io.mortise.engines.heap;

import static io.mortise.engines.heap.memory.LittleEndian.getInt;
import static io.mortise.engines.heap.memory.LittleEndian.getLong;
import static io.mortise.engines.heap.memory.LittleEndian.getShort;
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
 */
abstract class KeyRecord {

    private static final int NAME_LENGTH = 4;
    private static final int VALUE_LENGTH = 6;
    private static final int HEADER = 8;

    private static final int FORMAT_MASK = 0x0F;
    private static final int EXPIRES = 0x10;
    private static final int FIELDS_EXPIRE = 0x20;
    private static final int OVERFLOW_VALUE = 0x40;
    private static final int MARKED = 0x80;

    private static final int OVERFLOW_NAME = -1;
    static final int MAX_INLINE_NAME = 256;

    static final int MAX_INLINE_VALUE = Arena.MAX_SLOT_BYTES - HEADER - MAX_INLINE_NAME - 2 * Long.BYTES;

    private final HeapPartition partition;
    private long pointer;
    private byte[] slab;
    private int offset;

    KeyRecord(HeapPartition partition, long pointer) {
        this.partition = partition;
        this.pointer = pointer;
        this.slab = partition.slabs().array(KeyPointer.address(pointer));
        this.offset = Slabs.offset(KeyPointer.address(pointer));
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
            putLong(slab, offset + valueAt + value.length(), expiresAt);
        }
        return address;
    }

    public final Bytes name() {
        int length = getShort(slab, offset + NAME_LENGTH);
        return length == OVERFLOW_NAME
                ? ((OverflowBytes) partition.overflow().get(getInt(slab, offset + HEADER))).bytes()
                : Bytes.wrap(slab, offset + HEADER, length);
    }

    public final ValueFormat format() {
        return ValueFormat.ofOrdinal(slab[offset] & FORMAT_MASK);
    }

    public final void setFormat(ValueFormat format) {
        slab[offset] = (byte) ((slab[offset] & ~FORMAT_MASK) | format.ordinal());
    }

    public final int usage() {
        return getInt(slab, offset) >>> Byte.SIZE;
    }

    public final void setUsage(int usage) {
        putInt(slab, offset, (usage << Byte.SIZE) | Byte.toUnsignedInt(slab[offset]));
    }

    public final boolean isMarked() {
        return has(MARKED);
    }

    public final void setMarked(boolean marked) {
        set(MARKED, marked);
    }

    public final long expiresAt() {
        return has(EXPIRES) ? getLong(slab, offset + timeAt(EXPIRES)) : Expiry.NEVER;
    }

    public final void setExpiresAt(long expiresAt) {
        if (expiresAt != expiresAt()) {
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
        partition.expiryIndex().remove(deadline(), KeyPointer.address(pointer));
        partition.countExpiring(has(EXPIRES) ? -1 : 0);
        if (getShort(slab, offset + NAME_LENGTH) == OVERFLOW_NAME) {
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
        int length = getShort(slab, offset + NAME_LENGTH);
        return length == OVERFLOW_NAME ? name.equals(name()) : name.equalsRange(slab, offset + HEADER, length);
    }

    /** The time under which the expiry index has the record: the earlier of the expiry time and the field deadline, or {@link Expiry#NEVER}. */
    final long deadline() {
        long key = expiresAt();
        long fields = fieldDeadline();
        return Long.compareUnsigned(key, fields) < 0 ? key : fields;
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
        return getShort(slab, offset + VALUE_LENGTH);
    }

    final boolean hasOverflowValue() {
        return has(OVERFLOW_VALUE);
    }

    /** The value, if it is in the overflow table. */
    final @Nullable Object overflowValue() {
        return has(OVERFLOW_VALUE) ? partition.overflow().get(getInt(slab, inlineStart())) : null;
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
        }
    }

    private void resetInline(int length) {
        if (has(OVERFLOW_VALUE)) {
            int number = getInt(slab, inlineStart());
            spliceInline(0, Integer.BYTES, length);
            partition.overflow().remove(number);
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

    private void setTime(int flag, long time) {
        long before = deadline();
        boolean present = time != Expiry.NEVER;
        if (present != has(flag)) {
            spliceRecord(timeAt(flag), present ? 0 : Long.BYTES, present ? Long.BYTES : 0);
            set(flag, present);
        }
        if (present) {
            putLong(slab, offset + timeAt(flag), time);
        }
        long after = deadline();
        if (after != before) {
            partition.expiryIndex().remove(before, KeyPointer.address(pointer));
            partition.expiryIndex().add(after, KeyPointer.address(pointer));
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
        pointer = partition.repoint(pointer, to, deadline());
        slab = newSlab;
        offset = newOffset;
        partition.arena().free(from);
    }

    private int valueAt() {
        int nameLength = getShort(slab, offset + NAME_LENGTH);
        return HEADER + (nameLength == OVERFLOW_NAME ? Integer.BYTES : nameLength);
    }

    /** Where in the record the time with that flag is, or would be. */
    private int timeAt(int flag) {
        return valueAt() + inlineLength() + (flag == EXPIRES && has(FIELDS_EXPIRE) ? Long.BYTES : 0);
    }

    private boolean has(int flag) {
        return (slab[offset] & flag) != 0;
    }

    private void set(int flag, boolean on) {
        slab[offset] = (byte) (on ? slab[offset] | flag : slab[offset] & ~flag);
    }
}
