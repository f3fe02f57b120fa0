package io.mortise.testkit.engine;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.SortedMapValue;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** A module value as a sorted list of fields, and a map to their values. */
final class MapModel extends ValueModel<ModuleValue> {

    private static final Bytes TAG = ModuleValue.tagOf("model", 3);
    private static final int LONGEST_GAP = 40_000;

    private final List<Bytes> fields = new ArrayList<>();
    private final Map<Bytes, Bytes> values = new HashMap<>();
    private Bytes tag = Bytes.EMPTY;

    MapModel(SeededRandom seeded, Elements elements) {
        super(ModuleValue.class, seeded, elements);
    }

    @Override
    public int size() {
        return fields.size();
    }

    @Override
    Set<String> encodings() {
        return Set.of("raw");
    }

    @Override
    void add(ModuleValue value) {
        if (fields.isEmpty()) {
            tag = TAG;
            value.setTag(tag);
        }
        change(value, elements.next(seeded));
    }

    @Override
    boolean remove(ModuleValue value) {
        int rank = seeded.below(size());
        int count = seeded.oneIn(10) ? seeded.below(Math.min(size() - rank, 100) + 1) : 1;
        if (count == 1) {
            assertTrue(value.remove(fields.get(rank)));
            assertFalse(value.remove(fields.get(rank)));
        } else {
            value.removeRange(rank, count);
        }
        fields.subList(rank, rank + count).forEach(values::remove);
        fields.subList(rank, rank + count).clear();
        return true;
    }

    @Override
    void update(ModuleValue value) {
        Bytes field = seeded.oneOf(fields);
        byte[] content = requireNonNull(values.get(field)).toArray();
        if (content.length > 0 && seeded.oneIn(4)) {
            long[] bits = someBits(content.length);
            BitSet expected = BitSet.valueOf(content);
            Arrays.stream(bits).forEach(bit -> expected.set((int) bit));
            value.setBits(field, bits);
            assertTrue(value.hasBits(field, bits));
            values.put(field, Bytes.wrap(Arrays.copyOf(expected.toByteArray(), content.length)));
        } else {
            change(value, field);
        }
    }

    @Override
    void query(ModuleValue value) {
        Bytes field = seeded.oneIn(4) ? elements.next(seeded) : seeded.oneOf(fields);
        Bytes expected = values.get(field);
        int rank = countBelow(field);
        if (seeded.oneIn(2)) {
            value.prefetch(List.of(field, elements.next(seeded), seeded.oneOf(fields)));
        }
        assertEquals(expected, value.get(field));
        assertEquals(expected == null ? SortedMapValue.ABSENT : expected.length(), value.length(field));
        assertEquals(rank, value.countBelow(field));
        if (expected != null) {
            int offset = seeded.below(expected.length() + 1);
            int length = seeded.below(expected.length() - offset + 1);
            assertEquals(expected.slice(offset, offset + length), value.read(field, offset, length));
            assertEquals(field, value.field(rank));
        }

        if (expected != null && !expected.isEmpty()) {
            long[] bits = someBits(expected.length());
            BitSet content = BitSet.valueOf(expected.toArray());
            assertEquals(Arrays.stream(bits).allMatch(bit -> content.get((int) bit)), value.hasBits(field, bits));
        }

        List<Bytes> above = new ArrayList<>();
        value.visitFrom(field, (next, unused) -> above.add(next.copy()) && above.size() < 3);
        assertEquals(fields.subList(rank, Math.min(rank + 3, size())), above);
        List<Bytes> below = new ArrayList<>();
        value.visit(rank - 1L, true, (next, unused) -> below.add(next.copy()) && below.size() < 3);
        Collections.reverse(below);
        assertEquals(fields.subList(Math.max(rank - 3, 0), rank), below);
    }

    @Override
    Consumer<ModuleValue> contentsCheck() {
        Bytes expectedTag = tag;
        List<Map.Entry<Bytes, Bytes>> expected = fields.stream()
                .map(field -> Map.entry(field, requireNonNull(values.get(field))))
                .toList();
        return value -> {
            List<Map.Entry<Bytes, Bytes>> actual = new ArrayList<>();
            value.visit(0, false, (field, content) -> actual.add(Map.entry(field, content)));
            assertEquals(expectedTag, value.tag());
            assertEquals(expected, actual);
            for (int rank = 0; rank < expected.size(); rank += 7) {
                assertEquals(expected.get(rank).getValue(), value.get(value.field(rank)));
            }
        };
    }

    /** Sets the field's value, or writes a part of it. With elements of any length, some values get long runs of zeros. */
    private void change(ModuleValue value, Bytes field) {
        Bytes old = values.get(field);
        Bytes bytes = elements.next(seeded);
        if (old == null) {
            fields.add(countBelow(field), field);
        }
        if (seeded.oneIn(2)) {
            assertEquals(old == null, value.put(field, bytes));
            values.put(field, bytes);
            return;
        }
        byte[] content = old == null ? new byte[0] : old.toArray();
        int offset = seeded.below(elements == Elements.ANY && seeded.oneIn(20) ? LONGEST_GAP : content.length + 3);
        content = Arrays.copyOf(content, Math.max(content.length, offset + bytes.length()));
        bytes.copyTo(content, offset);
        value.write(field, offset, bytes);
        values.put(field, Bytes.wrap(content));
    }

    private long[] someBits(int bytes) {
        return LongStream.generate(() -> seeded.below(bytes * Byte.SIZE))
                .limit(seeded.below(4))
                .toArray();
    }

    private int countBelow(Bytes field) {
        int rank = Collections.binarySearch(fields, field);
        return rank >= 0 ? rank : ~rank;
    }
}
