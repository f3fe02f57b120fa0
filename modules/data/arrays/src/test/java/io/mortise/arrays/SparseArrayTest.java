package io.mortise.arrays;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.RawModuleValue;
import io.mortise.api.value.SortedMapValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Compares an array with a tree map under random changes, and reads back what the codec writes, whole and damaged. */
final class SparseArrayTest {

    private static final long[] REGIONS = {0, 8150, 1L << 40, Long.MAX_VALUE - 50, Indexes.LIMIT - 150};

    private final SortedMapValue map = SortedMapValue.inMemory();
    private final NavigableMap<Long, Bytes> model = new TreeMap<>(Long::compareUnsigned);
    private final ArrayCodec codec = new ArrayCodec();

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void anArrayHoldsWhatATreeMapHolds(long seed) {
        Random random = new Random(seed);
        for (int step = 0; step < 1500; step++) {
            change(random);
            SparseArray array = new SparseArray(map);
            long start = index(random);
            long end = index(random);
            NavigableMap<Long, Bytes> range =
                    model.subMap(Indexes.min(start, end), true, Indexes.max(start, end), true);
            assertThat(elements(array, start, end))
                    .isEqualTo(List.copyOf((Indexes.isBelow(end, start) ? range.descendingMap() : range).entrySet()));
            assertThat(array.countBetween(Indexes.min(start, end), Indexes.max(start, end)))
                    .isEqualTo(range.size());
            assertThat(array.get(start)).isEqualTo(model.get(start));
            assertThat(array.count()).isEqualTo(model.size());
            assertThat(array.length()).isEqualTo(model.isEmpty() ? 0 : model.lastKey() + 1);
        }
        SparseArray array = new SparseArray(map);
        array.delete(0, Indexes.LIMIT - 1);
        array.finish();
        assertThat(map.size()).as("fields that are left").isZero();
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void savedFieldsLoadAsTheyWereOrAreRefused(long seed) {
        Random random = new Random(seed);
        while (model.size() < 60) {
            change(random);
        }
        Bytes saved = save(map);
        assertThat(elements(new SparseArray(load(saved)), 0, Indexes.LIMIT - 1))
                .isEqualTo(List.copyOf(model.entrySet()));

        int refused = 0;
        for (int trial = 0; trial < 500; trial++) {
            byte[] damaged = saved.toArray();
            damaged[2 + random.nextInt(damaged.length - 2)] ^= (byte) (1 << random.nextInt(7));
            SparseArray loaded;
            try {
                loaded = new SparseArray(load(Bytes.wrap(damaged)));
            } catch (IllegalArgumentException damage) {
                refused++;
                continue;
            }
            List<Map.Entry<Long, Bytes>> elements = elements(loaded, 0, Indexes.LIMIT - 1);
            assertThat(loaded.count()).isEqualTo(elements.size());
            assertThat(loaded.length())
                    .isEqualTo(elements.get(elements.size() - 1).getKey() + 1);
        }
        assertThat(refused).isPositive();
    }

    private void change(Random random) {
        SparseArray array = new SparseArray(map);
        long index = index(random);
        int before = model.size();
        if (random.nextInt(3) > 0) {
            List<Bytes> values = Stream.generate(() -> value(random))
                    .limit(random.nextBoolean() ? 1 : 1 + random.nextInt(40))
                    .toList();
            for (int next = 0; next < values.size(); next++) {
                model.put(index + next, values.get(next));
            }
            assertThat(array.set(index, values)).isEqualTo(model.size() - before);
        } else {
            long other = random.nextInt(8) == 0 ? index(random) : index + random.nextInt(3);
            model.subMap(Indexes.min(index, other), true, Indexes.max(index, other), true)
                    .clear();
            assertThat(array.delete(Indexes.min(index, other), Indexes.max(index, other)))
                    .isEqualTo(before - model.size());
        }
        array.finish();
    }

    private Bytes save(SortedMapValue value) {
        return RawModuleValue.encode(0, output -> codec.write(value, output));
    }

    private SortedMapValue load(Bytes saved) {
        SortedMapValue loaded = SortedMapValue.inMemory();
        codec.read(RawModuleValue.open(saved), loaded);
        return loaded;
    }

    private static List<Map.Entry<Long, Bytes>> elements(SparseArray array, long start, long end) {
        List<Map.Entry<Long, Bytes>> elements = new ArrayList<>();
        array.visit(start, end, (index, value) -> elements.add(Map.entry(index, value.copy())));
        return elements;
    }

    private static long index(Random random) {
        return REGIONS[random.nextInt(REGIONS.length)] + random.nextInt(110);
    }

    private static Bytes value(Random random) {
        byte[] value = new byte[random.nextInt(10) == 0 ? 251 + random.nextInt(6) : random.nextInt(6)];
        random.nextBytes(value);
        return Bytes.wrap(value);
    }
}
