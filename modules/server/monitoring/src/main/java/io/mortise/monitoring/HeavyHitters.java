package io.mortise.monitoring;

import io.mortise.api.bytes.Bytes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Finds the keys with the largest sums of weights in bounded memory, by the Misra-Gries method. Thread-safe.
 *
 * <p>When a table is full, the median credit is taken from every key, and the keys that are left without credit are
 * dropped. So a key that has more than 1/256 of its table's weight is never missed, however late it appears. A key's
 * reported sum counts from when it last entered its table, and is never too high.
 */
final class HeavyHitters {

    /** Several tables, so that threads seldom wait for each other. */
    private static final int TABLE_BITS = 4;

    private static final int KEYS_PER_TABLE = 512;

    /** Longer names are cut, to bound the memory. */
    private static final int MAX_NAME_LENGTH = 1024;

    private final List<Map<Bytes, Counter>> tables = Stream.<Map<Bytes, Counter>>generate(HashMap::new)
            .limit(1 << TABLE_BITS)
            .toList();

    void add(Bytes wholeName, long weight) {
        Bytes name = wholeName.slice(0, Math.min(wholeName.length(), MAX_NAME_LENGTH));
        // The high bits of a mixed hash choose the table, because its HashMap uses the low ones.
        Map<Bytes, Counter> table = tables.get((name.hashCode() * 0x9E3779B9) >>> (Integer.SIZE - TABLE_BITS));
        synchronized (table) {
            Counter counter = table.get(name);
            if (counter == null) {
                if (table.size() == KEYS_PER_TABLE) {
                    dropLighterHalf(table.values());
                }
                counter = new Counter();
                table.put(name.copy(), counter);
            }
            counter.sum += weight;
            counter.credit += weight;
        }
    }

    /** The names with the largest sums, largest first. */
    List<Map.Entry<Bytes, Long>> top(int count) {
        List<Map.Entry<Bytes, Long>> all = new ArrayList<>();
        for (Map<Bytes, Counter> table : tables) {
            synchronized (table) {
                table.forEach((name, counter) -> all.add(Map.entry(name, counter.sum)));
            }
        }
        return all.stream()
                .sorted(Map.Entry.<Bytes, Long>comparingByValue().reversed())
                .limit(count)
                .toList();
    }

    private static void dropLighterHalf(Collection<Counter> counters) {
        long median =
                counters.stream().mapToLong(counter -> counter.credit).sorted().toArray()[counters.size() / 2];
        counters.forEach(counter -> counter.credit -= median);
        counters.removeIf(counter -> counter.credit <= 0);
    }

    private static final class Counter {
        long sum;
        long credit;
    }
}
