package io.mortise.engines.heap;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.common.Encodings;
import io.mortise.engines.heap.index.KeyPointer;
import io.mortise.engines.heap.large.LargeString;
import io.mortise.engines.heap.large.LargeValue;
import io.mortise.engines.heap.memory.Arena;
import io.mortise.engines.heap.packed.FrozenPayload;
import io.mortise.engines.heap.packed.PackedValues;
import io.mortise.engines.heap.packed.Payload;
import io.mortise.engines.heap.packed.ValueFormat;
import java.util.List;

/** A key's record, as an {@link Entry} for the kernel and as a {@link Payload} for the packed values. A packed value lies
 * in the record while it fits, and otherwise in an {@link OverflowBytes}. This class hides the difference. */
final class HeapEntry extends KeyRecord implements Entry, Payload {

    // A key's share of each index, with the room that the index keeps free.
    private static final int KEY_INDEX_BYTES = 11;
    private static final int EXPIRY_INDEX_BYTES = 21;

    private HeapEntry(HeapPartition partition, long pointer, byte[] slab) {
        super(partition, pointer, slab);
    }

    static HeapEntry at(HeapPartition partition, long pointer) {
        byte[] slab = partition.slabs().array(KeyPointer.address(pointer));
        return new HeapEntry(partition, pointer, slab);
    }

    /** A copy, for the overflow table, of a string that is too long for a record. */
    static Object copyForOverflow(Bytes value) {
        return value.length() > PackedValues.MAX_PACKED_STRING ? new LargeString(value) : new OverflowBytes(value);
    }

    @Override
    public ValueType type() {
        return format().type();
    }

    @Override
    public Value value() {
        return PackedValues.view(this);
    }

    @Override
    public Bytes string() {
        return format() == ValueFormat.LARGE_STRING ? ((StringValue) large()).bytes() : bytes();
    }

    @Override
    public String encoding() {
        return format() == ValueFormat.STRING ? Encodings.ofString(bytes()) : format().encoding();
    }

    @Override
    public void setString(Bytes value, long expiresAt) {
        if (value.length() <= MAX_INLINE_VALUE) {
            setInline(ValueFormat.STRING, value);
        } else if (format() == ValueFormat.STRING && length() == value.length()) {
            value.copyTo(array(), start());
        } else if (!(overflowValue() instanceof LargeString old && old.replace(value))) {
            setOverflowString(copyForOverflow(value));
        }
        setFieldDeadline(Expiry.NEVER);
        setExpiresAt(expiresAt);
    }

    @Override
    public void prefetch(List<Bytes> elements) {
        if (format().isLarge()) {
            large().prefetch(elements);
        }
    }

    @Override
    public long bytesUsed() {
        Object overflowValue = overflowValue();
        Bytes name = name();
        return Arena.slotBytes(recordLength())
                + (deadline() == Expiry.NEVER ? KEY_INDEX_BYTES : KEY_INDEX_BYTES + EXPIRY_INDEX_BYTES)
                + (name.length() > MAX_INLINE_NAME ? name.length() : 0)
                + (overflowValue == null ? 0 : OverflowTable.bytesOf(overflowValue));
    }

    @Override
    public FrozenValue freeze() {
        return format().isLarge() ? large().freeze() : new FrozenPayload(this);
    }

    @Override
    public byte[] array() {
        return hasOverflowValue() ? overflowBytes().array() : slab();
    }

    @Override
    public int start() {
        return hasOverflowValue() ? 0 : inlineStart();
    }

    @Override
    public int length() {
        return hasOverflowValue() ? overflowBytes().length() : inlineLength();
    }

    @Override
    public Bytes bytes() {
        return Bytes.wrap(array(), start(), length());
    }

    /** A spilled value returns to the record only at half the limit, so that one near it does not go back and forth. */
    @Override
    public int splice(int from, int to, int inserted) {
        int at = from - start();
        int removed = to - from;
        if (removed == inserted) {
            return from;
        }
        int newLength = length() - removed + inserted;
        if (!hasOverflowValue() && newLength > MAX_INLINE_VALUE) {
            setOverflowValue(format(), new OverflowBytes(bytes()));
        }
        if (!hasOverflowValue()) {
            spliceInline(at, removed, inserted);
        } else {
            overflowBytes().splice(at, removed, inserted);
            if (newLength <= MAX_INLINE_VALUE / 2) {
                setInline(format(), bytes());
            }
        }
        return start() + at;
    }

    @Override
    public void setPacked(ValueFormat format, Bytes content) {
        if (content.length() <= MAX_INLINE_VALUE) {
            setInline(format, content);
        } else {
            setOverflowValue(format, new OverflowBytes(content));
        }
    }

    @Override
    public LargeValue large() {
        return (LargeValue) requireNonNull(overflowValue());
    }

    @Override
    public void setLarge(ValueFormat format, LargeValue value) {
        setOverflowValue(format, value);
    }

    @Override
    public EncodingRules encodingRules() {
        return partition().encodingRules();
    }

    @Override
    public Hasher hasher() {
        return partition().hasher();
    }

    /** Takes what {@link #copyForOverflow} gave as the value. */
    void setOverflowString(Object overflowValue) {
        setOverflowValue(
                overflowValue instanceof OverflowBytes ? ValueFormat.STRING : ValueFormat.LARGE_STRING, overflowValue);
    }

    private OverflowBytes overflowBytes() {
        return (OverflowBytes) requireNonNull(overflowValue());
    }
}
