package io.mortise.engines.heap.packed;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.SortedMapValue;
import io.mortise.engines.heap.large.LargeMap;
import java.util.Arrays;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A small module value, with its fields in order. Once it has outgrown this form, the handle passes all calls on.
 *
 * <pre>
 * | count | tag | field | value | field | value | ...
 * </pre>
 */
final class PackedMap extends PackedCollection implements ModuleValue {

    /** The length of a map with no tag and no field. */
    static final int EMPTY_BYTES = COUNT_BYTES + 1;

    private static final int MAX_FIELDS = 64;
    private static final int MAX_LENGTH = 8192;

    PackedMap(Payload payload) {
        super(payload);
    }

    @Override
    public Bytes tag() {
        return isLarge() ? large().tag() : PrefixedBytes.read(payload.array(), super.first());
    }

    @Override
    public void setTag(Bytes tag) {
        if (isLarge()) {
            large().setTag(tag);
        } else {
            replace(super.first(), tag);
        }
    }

    @Override
    public @Nullable Bytes get(Bytes field) {
        if (isLarge()) {
            return large().get(field);
        }
        int at = find(field);
        return at == PackedCollection.ABSENT ? null : valueAt(at);
    }

    @Override
    public int length(Bytes field) {
        if (isLarge()) {
            return large().length(field);
        }
        Bytes value = get(field);
        return value == null ? SortedMapValue.ABSENT : value.length();
    }

    @Override
    public Bytes read(Bytes field, int offset, int length) {
        return isLarge()
                ? large().read(field, offset, length)
                : requireNonNull(get(field)).slice(offset, offset + length);
    }

    @Override
    public boolean put(Bytes field, Bytes value) {
        if (isLarge() || !fits(field, value.length())) {
            return toLarge().put(field, value);
        }
        int at = find(field);
        if (at != PackedCollection.ABSENT) {
            replace(PrefixedBytes.skip(payload.array(), at), value);
            return false;
        }
        int gap = insertGap(skip(first(), countBelow(field)), PrefixedBytes.size(field) + PrefixedBytes.size(value));
        PrefixedBytes.write(payload.array(), PrefixedBytes.write(payload.array(), gap, field), value);
        return true;
    }

    @Override
    public void write(Bytes field, int offset, Bytes bytes) {
        int end = Math.addExact(offset, bytes.length());
        Bytes old = isLarge() ? null : get(field);
        if (old != null && end <= old.length()) {
            bytes.copyTo(old.array(), old.offset() + offset);
        } else if (isLarge() || !fits(field, end)) {
            toLarge().write(field, offset, bytes);
        } else {
            byte[] longer = old == null ? new byte[end] : Arrays.copyOf(old.toArray(), end);
            bytes.copyTo(longer, offset);
            put(field, Bytes.wrap(longer));
        }
    }

    @Override
    public boolean remove(Bytes field) {
        return isLarge() ? large().remove(field) : removeItems(field);
    }

    @Override
    public void removeRange(long rank, long count) {
        if (isLarge()) {
            large().removeRange(rank, count);
        } else {
            int from = skip(first(), rank);
            removeItems(from, skip(from, count), (int) count);
        }
    }

    @Override
    public long countBelow(Bytes field) {
        if (isLarge()) {
            return large().countBelow(field);
        }
        byte[] array = payload.array();
        int below = 0;
        for (int at = first();
                at < payload.end() && PrefixedBytes.read(array, at).compareTo(field) < 0;
                at = next(array, at)) {
            below++;
        }
        return below;
    }

    @Override
    public Bytes field(long rank) {
        return isLarge() ? large().field(rank) : PrefixedBytes.read(payload.array(), skip(first(), rank));
    }

    @Override
    public void visit(long rank, boolean descending, BiPredicate<Bytes, Bytes> visitor) {
        if (isLarge()) {
            large().visit(rank, descending, visitor);
            return;
        }
        int at = 0;
        for (long index = rank; index >= 0 && index < count(); index += descending ? -1 : 1) {
            at = descending || index == rank ? skip(first(), index) : next(payload.array(), at);
            if (!visitor.test(PrefixedBytes.read(payload.array(), at), valueAt(at))) {
                return;
            }
        }
    }

    @Override
    int first() {
        return PrefixedBytes.skip(payload.array(), super.first());
    }

    @Override
    int next(byte[] array, int at) {
        return PrefixedBytes.skip(array, PrefixedBytes.skip(array, at));
    }

    /** Whether the map stays small if the field gets a value of that length. */
    private boolean fits(Bytes field, int valueLength) {
        Bytes old = get(field);
        long added = old == null ? (long) field.length() + valueLength : valueLength - old.length();
        return (old != null || count() < MAX_FIELDS) && payload.length() + added <= MAX_LENGTH;
    }

    private void replace(int at, Bytes text) {
        int gap = payload.splice(at, PrefixedBytes.skip(payload.array(), at), PrefixedBytes.size(text));
        PrefixedBytes.write(payload.array(), gap, text);
    }

    private Bytes valueAt(int at) {
        return PrefixedBytes.read(payload.array(), PrefixedBytes.skip(payload.array(), at));
    }

    private ModuleValue toLarge() {
        if (!isLarge()) {
            LargeMap large = new LargeMap();
            large.setTag(tag());
            visit(0, false, large::put);
            payload.setLarge(ValueFormat.LARGE_MAP, large);
        }
        return large();
    }

    private ModuleValue large() {
        return (ModuleValue) payload.large();
    }
}
