package io.mortise.engines.paged;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ModuleValue;
import io.mortise.engines.common.Encodings;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A module value: a tree of its fields, and a tree for the {@link ChunkedBytes} of all its long values. A long value's chunks
 * have a number as their prefix, which no other value of this map has had.
 *
 * <pre>
 * header:  | tag length: 1 | tag | has long values: 1 | next number: 8 | implied zeros: 8 |
 * value:   | SHORT | bytes |   or   | LONG | number: 8 | length: 8 | bytes in chunks: 8 |
 * </pre>
 *
 * The header's last two numbers are there only once the map has had a long value.
 */
final class PagedMap extends PagedValue implements ModuleValue {

    private static final byte SHORT = 0;
    private static final byte LONG = 1;

    private final BTree fields;
    private final BTree chunks;
    private Bytes tag;
    private long nextNumber;
    private long impliedZeros;

    PagedMap(PageSpace space, ByteBuffer source) {
        super(space);
        tag = BigEndian.take(source, source.get());
        if (source.get() != 0) {
            nextNumber = source.getLong();
            impliedZeros = source.getLong();
        }
        List<BTree> trees = readTrees(source, 2);
        fields = trees.get(0);
        chunks = trees.get(1);
    }

    @Override
    public Bytes tag() {
        return tag;
    }

    @Override
    public void setTag(Bytes newTag) {
        tag = newTag.copy();
        space.changed();
    }

    @Override
    public long size() {
        return fields.size();
    }

    @Override
    public @Nullable Bytes get(Bytes field) {
        Bytes stored = fields.get(field);
        return stored == null ? null : part(stored, 0, lengthOf(stored));
    }

    @Override
    public int length(Bytes field) {
        Bytes stored = fields.get(field);
        return stored == null ? ABSENT : lengthOf(stored);
    }

    @Override
    public Bytes read(Bytes field, int offset, int length) {
        return part(requireNonNull(fields.get(field)), offset, length);
    }

    @Override
    public boolean put(Bytes field, Bytes value) {
        space.pages.checkWritable();
        Bytes old = hasLongValues() ? fields.get(field) : null;
        if (old != null) {
            release(old);
        }
        return fields.put(field, value.length() <= maxShort() ? shortValue(value) : longValue(null, 0, value));
    }

    @Override
    public void write(Bytes field, int offset, Bytes bytes) {
        space.pages.checkWritable();
        Bytes old = fields.get(field);
        Bytes changed;
        if (old != null && isLong(old)) {
            changed = longValue(LongValue.of(old), offset, bytes);
        } else {
            Bytes content = old == null ? Bytes.EMPTY : withoutForm(old);
            changed = Math.addExact(offset, bytes.length()) <= maxShort()
                    ? shortValue(ChunkedBytes.overlay(content, offset, bytes))
                    : longValue(LongValue.of(longValue(null, 0, content)), offset, bytes);
        }
        if (!changed.equals(old)) {
            fields.put(field, changed);
        }
    }

    @Override
    public boolean remove(Bytes field) {
        long rank = fields.find(field);
        if (rank >= 0) {
            removeRange(rank, 1);
        }
        return rank >= 0;
    }

    @Override
    public void removeRange(long rank, long count) {
        for (long next = rank; next < rank + count && hasLongValues(); next++) {
            release(fields.value(next));
        }
        fields.remove(rank, rank + count);
    }

    @Override
    public long countBelow(Bytes field) {
        return fields.countBelow(field);
    }

    @Override
    public Bytes field(long rank) {
        return fields.key(rank);
    }

    @Override
    public void visit(long rank, boolean descending, BiPredicate<Bytes, Bytes> visitor) {
        for (long next = rank; next >= 0 && next < size(); next += descending ? -1 : 1) {
            Bytes stored = fields.value(next);
            if (!visitor.test(fields.key(next), part(stored, 0, lengthOf(stored)))) {
                return;
            }
        }
    }

    @Override
    long impliedZeros() {
        return impliedZeros;
    }

    @Override
    String encoding() {
        return Encodings.RAW;
    }

    @Override
    int headerLength() {
        return 2 + tag.length() + (nextNumber == 0 ? 0 : 2 * Long.BYTES);
    }

    @Override
    void writeHeader(ByteBuffer target) {
        BigEndian.put(target.put((byte) tag.length()), tag).put((byte) (nextNumber == 0 ? 0 : 1));
        if (nextNumber != 0) {
            target.putLong(nextNumber).putLong(impliedZeros);
        }
    }

    private boolean hasLongValues() {
        return !chunks.isEmpty() || impliedZeros > 0;
    }

    private Bytes part(Bytes stored, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, lengthOf(stored));
        return isLong(stored)
                ? chunksOf(LongValue.of(stored)).read(offset, length)
                : withoutForm(stored).slice(offset, offset + length);
    }

    /** Writes into the chunks of a long value, or of a new one, and returns what the fields' tree is to hold. */
    private Bytes longValue(@Nullable LongValue existing, int offset, Bytes bytes) {
        LongValue old = existing != null ? existing : new LongValue(nextNumber++, 0, 0);
        int length = Math.max(old.length, Math.addExact(offset, bytes.length()));
        LongValue changed =
                new LongValue(old.number, length, old.inChunks + chunksOf(old).write(offset, bytes));
        addImpliedZeros(changed.zeros() - old.zeros());
        return withForm(LONG, BigEndian.pack(changed.number, changed.length, changed.inChunks));
    }

    /** Frees the chunks of a value that is about to be replaced or removed. */
    private void release(Bytes stored) {
        if (isLong(stored)) {
            LongValue old = LongValue.of(stored);
            chunksOf(old).removeAll();
            addImpliedZeros(-old.zeros());
        }
    }

    private void addImpliedZeros(long change) {
        impliedZeros += change;
        space.pages.addImpliedZeros(change);
        space.changed();
    }

    private ChunkedBytes chunksOf(LongValue value) {
        return new ChunkedBytes(chunks, BigEndian.pack(value.number), space.pages.sizes.pageSize());
    }

    /** A short value, with the byte for its form, fits in one record. */
    private int maxShort() {
        return space.pages.sizes.pageSize() - 1;
    }

    private static Bytes shortValue(Bytes content) {
        return withForm(SHORT, content);
    }

    private static boolean isLong(Bytes stored) {
        return stored.at(0) == LONG;
    }

    private static int lengthOf(Bytes stored) {
        return isLong(stored) ? LongValue.of(stored).length : stored.length() - 1;
    }

    private static Bytes withForm(byte form, Bytes content) {
        return ChunkedBytes.overlay(Bytes.wrap(new byte[] {form}), 1, content);
    }

    private static Bytes withoutForm(Bytes stored) {
        return stored.slice(1, stored.length());
    }

    private record LongValue(long number, int length, int inChunks) {

        static LongValue of(Bytes stored) {
            Bytes numbers = withoutForm(stored);
            return new LongValue(BigEndian.number(numbers, 0), (int) BigEndian.number(numbers, 1), (int)
                    BigEndian.number(numbers, 2));
        }

        long zeros() {
            return (long) length - inChunks;
        }
    }
}
