package io.mortise.engines.heap;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import io.mortise.engines.heap.large.LargeString;
import io.mortise.engines.heap.large.LargeValue;
import io.mortise.engines.heap.memory.Arena;
import io.mortise.engines.heap.packed.Form;
import io.mortise.engines.heap.packed.FrozenPayload;
import io.mortise.engines.heap.packed.Payload;
import io.mortise.engines.heap.packed.Thresholds;
import java.util.List;

/**
 * A record as the kernel and the packed values see it. A packed value lies in the record while it fits, and otherwise
 * in a {@link Spill}; neither side can tell.
 */
final class HeapEntry extends KeyRecord implements Entry, Payload {

    /** The longest string that Redis calls {@code embstr}. */
    private static final int MAX_EMBEDDED = 44;

    // A key's share of each index, with the room that the index keeps free.
    private static final int KEY_INDEX_BYTES = 11;
    private static final int EXPIRY_INDEX_BYTES = 21;

    HeapEntry(HeapPartition partition, long link) {
        super(partition, link);
    }

    /** A copy, for the annex, of a string that is too long for a record. */
    static Object outsideString(Bytes value) {
        return value.length() > Thresholds.MAX_PACKED_STRING ? new LargeString(value) : new Spill(value);
    }

    @Override
    public ValueType type() {
        return form().type();
    }

    @Override
    public Value value() {
        return form().view(this);
    }

    @Override
    public String encoding() {
        if (form() == Form.STRING && length() <= MAX_EMBEDDED) {
            return Numbers.isInteger(bytes()) ? "int" : "embstr";
        }
        return form().encoding();
    }

    @Override
    public void setString(Bytes value, long expiresAt) {
        if (value.length() <= MAX_INLINE_VALUE) {
            setInline(Form.STRING, value);
        } else if (form() == Form.STRING && length() == value.length()) {
            value.copyTo(array(), start());
        } else if (!(annexed() instanceof LargeString old && old.replace(value))) {
            attachString(outsideString(value));
        }
        setFieldDeadline(Expiry.NEVER);
        setExpiresAt(expiresAt);
    }

    @Override
    public void prefetch(List<Bytes> elements) {
        if (form().isLarge()) {
            large().prefetch(elements);
        }
    }

    @Override
    public long bytesUsed() {
        Object outside = annexed();
        Bytes name = name();
        return Arena.slotBytes(recordLength())
                + (deadline() == Expiry.NEVER ? KEY_INDEX_BYTES : KEY_INDEX_BYTES + EXPIRY_INDEX_BYTES)
                + (name.length() > MAX_INLINE_NAME ? name.length() : 0)
                + (outside == null ? 0 : Annex.bytesOf(outside));
    }

    @Override
    public FrozenValue freeze() {
        return form().isLarge() ? large().freeze() : new FrozenPayload(this);
    }

    @Override
    public byte[] array() {
        return isAnnexed() ? spill().array() : slab();
    }

    @Override
    public int start() {
        return isAnnexed() ? 0 : inlineStart();
    }

    @Override
    public int length() {
        return isAnnexed() ? spill().length() : inlineLength();
    }

    @Override
    public Bytes bytes() {
        return isAnnexed() ? spill().bytes() : Bytes.wrap(slab(), inlineStart(), inlineLength());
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
        if (!isAnnexed() && newLength > MAX_INLINE_VALUE) {
            attach(form(), new Spill(bytes()));
        }
        if (!isAnnexed()) {
            spliceInline(at, removed, inserted);
        } else {
            spill().splice(at, removed, inserted);
            if (newLength <= MAX_INLINE_VALUE / 2) {
                setInline(form(), bytes());
            }
        }
        return start() + at;
    }

    @Override
    public void setPacked(Form form, Bytes content) {
        if (content.length() <= MAX_INLINE_VALUE) {
            setInline(form, content);
        } else {
            attach(form, new Spill(content));
        }
    }

    @Override
    public LargeValue large() {
        return (LargeValue) requireNonNull(annexed());
    }

    @Override
    public void setLarge(Form form, LargeValue value) {
        attach(form, value);
    }

    @Override
    public Thresholds thresholds() {
        return partition().thresholds();
    }

    @Override
    public Hasher hasher() {
        return partition().hasher();
    }

    /** Takes what {@link #outsideString} gave as the value. */
    void attachString(Object outside) {
        attach(outside instanceof Spill ? Form.STRING : Form.LARGE_STRING, outside);
    }

    private Spill spill() {
        return (Spill) requireNonNull(annexed());
    }
}
