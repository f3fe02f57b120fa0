package io.mortise.api.value;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** See {@link SortedMapValue#inMemory()}. The ranks are worked out when they are first needed after a field came or went. */
final class InMemoryMap implements SortedMapValue {

    private final NavigableMap<Bytes, Bytes> values = new TreeMap<>();
    private @Nullable List<Bytes> ranked;

    @Override
    public long size() {
        return values.size();
    }

    @Override
    public @Nullable Bytes get(Bytes field) {
        return values.get(field);
    }

    @Override
    public int length(Bytes field) {
        Bytes value = get(field);
        return value == null ? ABSENT : value.length();
    }

    @Override
    public Bytes read(Bytes field, int offset, int length) {
        return requireNonNull(get(field)).slice(offset, offset + length);
    }

    @Override
    public boolean put(Bytes field, Bytes value) {
        return store(field, value.copy());
    }

    @Override
    public void write(Bytes field, int offset, Bytes bytes) {
        Bytes old = values.getOrDefault(field, Bytes.EMPTY);
        int length = Math.max(old.length(), Math.addExact(offset, bytes.length()));
        byte[] array = old.array();
        if (length > array.length) {
            array = Arrays.copyOf(array, Math.max(length, array.length + array.length / 2));
        }
        bytes.copyTo(array, offset);
        store(field, Bytes.wrap(array, 0, length));
    }

    @Override
    public boolean remove(Bytes field) {
        boolean removed = values.remove(field) != null;
        ranked = removed ? null : ranked;
        return removed;
    }

    @Override
    public void removeRange(long rank, long count) {
        ranked().subList((int) rank, (int) (rank + count)).forEach(values::remove);
        ranked = null;
    }

    @Override
    public long countBelow(Bytes field) {
        int rank = Collections.binarySearch(ranked(), field);
        return rank >= 0 ? rank : ~rank;
    }

    @Override
    public Bytes field(long rank) {
        return ranked().get((int) rank);
    }

    @Override
    public void visit(long rank, boolean descending, BiPredicate<Bytes, Bytes> visitor) {
        long next = rank;
        while (next >= 0 && next < size() && visitor.test(field(next), requireNonNull(get(field(next))))) {
            next += descending ? -1 : 1;
        }
    }

    private boolean store(Bytes field, Bytes owned) {
        boolean added = values.put(field.copy(), owned) == null;
        ranked = added ? null : ranked;
        return added;
    }

    private List<Bytes> ranked() {
        if (ranked == null) {
            ranked = List.copyOf(values.keySet());
        }
        return ranked;
    }
}
