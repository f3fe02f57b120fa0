package io.mortise.testkit.engine;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.PrefetchedKeys;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Stores and their partitions. */
abstract class StoreConformance extends ConformanceFixture {

    StoreConformance(EngineUnderTest subject) {
        super(subject);
    }

    @Test
    void aNewStoreIsEmpty() {
        assertThat(engine.name()).isNotBlank();
        assertEquals(0, partition.size());
        assertEquals(0, partition.expiringSize());
        assertNull(partition.find(key("")));
        assertThat(partition.due(Long.MAX_VALUE, 10)).isEmpty();
    }

    @Test
    void storesAreIndependent() {
        Store other = open(1);
        Key key = createStrings("key", 1).get(0);
        assertNull(other.partition(0).find(key));
        other.partition(0).createString(key, Bytes.of("other"), Expiry.NEVER);
        close(other);
        assertEquals(key.name(), string(find(key)));
    }

    @Test
    void differentPartitionsServeDifferentThreadsAtOnce() {
        int partitions = 4;
        Store shared = open(partitions);
        List<Key> keys =
                IntStream.range(0, 8000).mapToObj(number -> key("key" + number)).toList();
        IntStream.range(0, partitions)
                .mapToObj(index -> inThread(() -> fillAndThin(
                        shared.partition(index),
                        keys.stream()
                                .filter(key -> key.partition(partitions) == index)
                                .toList())))
                .toList()
                .forEach(CompletableFuture::join);
    }

    @Test
    void aPrefetchedKeyIsFoundAsItIsNowOrNotAtAll() {
        List<Key> keys = createStrings("key", 60);
        int[] slots = keys.stream().mapToInt(Key::slot).toArray();
        long[] hashes = keys.stream().mapToLong(Key::hash).toArray();
        for (int index = 0; index < keys.size(); index++) {
            Key key = keys.get(index);
            PrefetchedKeys prefetched = store.prefetch(slots, hashes, keys.size());
            Bytes value = index % 3 == 0 ? key.name() : Bytes.of("x".repeat(200));
            if (index % 3 == 1) {
                find(key).delete();
                assertNull(prefetched.find(index, key));
                partition.createString(key, value, Expiry.NEVER).commit();
            } else if (index % 3 == 2) {
                Entry grown = find(key);
                grown.setString(value, Expiry.NEVER);
                grown.commit();
            }
            Entry found = prefetched.find(index, key);
            assertEquals(value, string(found != null ? found : find(key)));
        }
    }

    @Test
    void hintsAreHarmlessBesideAWriterAndAfterClosing() {
        Store hinted = store;
        Key[] keys =
                IntStream.range(0, 5000).mapToObj(number -> key("key" + number)).toArray(Key[]::new);
        int[] slots = Arrays.stream(keys, 0, 64).mapToInt(Key::slot).toArray();
        long[] hashes = Arrays.stream(keys, 0, 64).mapToLong(Key::hash).toArray();
        AtomicBoolean done = new AtomicBoolean();
        CompletableFuture<Void> hints = inThread(() -> {
            while (!done.get()) {
                hinted.prefetch(slots, hashes, 60);
                hinted.hasChores(0, 0);
            }
        });
        try {
            fillAndThin(partition, List.of(keys));
            close(hinted);
            hinted.prefetch(slots, hashes, 60);
        } finally {
            done.set(true);
        }
        hints.join();
    }

    /** {@code INFO} measures one partition at a time under its lock, while commands run on the other partitions. */
    @Test
    void aStoreIsMeasuredWhileOtherPartitionsAreWritten() {
        Store shared = open(4);
        List<Object> locks = Stream.generate(Object::new).limit(4).toList();
        CompletableFuture<Void> writers = CompletableFuture.allOf(IntStream.range(0, locks.size())
                .mapToObj(index -> inThread(() -> churn(shared, index, locks)))
                .toArray(CompletableFuture<?>[]::new));
        try {
            do {
                assertThat(measure(shared, locks)).isBetween(0L, 100_000_000L);
                assertThat(shared.unreclaimed()).isNotNegative();
            } while (!writers.isDone());
        } finally {
            writers.join();
        }

        assertThat(measure(shared, locks)).isPositive().isEqualTo(shared.bytesUsed());
    }

    @Test
    void bytesUsedCountsTheZerosOfAString() {
        Key key = createStrings("key", 1).get(0);
        long before = store.bytesUsed();
        ((StringValue) find(key).value()).write(1_000_000, Bytes.wrap(new byte[1]));
        assertThat(store.bytesUsed() - before).isBetween(990_000L, 2_000_000L);

        find(key).delete();
        tidy();
        assertThat(store.bytesUsed() - before).isLessThan(10_000);
    }

    @Test
    void bytesUsedFollowsTheData() {
        long empty = store.bytesUsed();
        List<Key> keys = createStrings("key", 10_000);
        keys.forEach(key -> find(key).setString(seeded.bytes(100), Expiry.NEVER));
        ListValue list =
                (ListValue) partition.create(key("list"), ValueType.LIST).value();
        keys.forEach(key -> list.push(End.RIGHT, seeded.bytes(100)));
        long full = store.bytesUsed() - empty;
        assertThat(full).isBetween(2_000_000L, 20_000_000L);

        keys.forEach(key -> find(key).delete());
        find(key("list")).delete();
        tidy();
        assertThat(store.bytesUsed() - empty).isLessThan(full / 4);
    }

    @Test
    void randomKeysAreEvenlySpreadAlsoAfterMostAreDeleted() {
        List<Key> keys = createStrings("key", 5000);
        int left = keys.size();
        for (int kept : new int[] {1000, 30, 1}) {
            keys.subList(kept, left).forEach(key -> find(key).delete());
            left = kept;
            SeededRandom.assertUniform(
                    keys.stream().limit(kept).map(Key::name).toList(),
                    () -> partition.random(seeded.random()).name());
        }
    }

    private static long measure(Store shared, List<Object> locks) {
        long total = 0;
        for (int index = 0; index < locks.size(); index++) {
            synchronized (locks.get(index)) {
                long bytes = shared.bytesUsed(index);
                assertThat(bytes).isNotNegative();
                total += bytes;
            }
        }
        return total;
    }

    /** Adds large lists and long strings to one partition, and deletes most of them again. */
    private void churn(Store shared, int index, List<Object> locks) {
        List<Key> keys = IntStream.range(0, 400)
                .mapToObj(number -> key("key" + number))
                .filter(key -> key.partition(locks.size()) == index)
                .toList();
        Bytes element = Bytes.of("x".repeat(1000));
        for (int number = 0; number < keys.size(); number++) {
            synchronized (locks.get(index)) {
                Partition target = shared.partition(index);
                if (number % 2 == 0) {
                    ListValue list = (ListValue)
                            target.create(keys.get(number), ValueType.LIST).value();
                    IntStream.range(0, 40).forEach(count -> list.push(End.RIGHT, element));
                } else {
                    ((StringValue) target.create(keys.get(number), ValueType.STRING)
                                    .value())
                            .write(100_000, element);
                }
                if (number >= 10) {
                    requireNonNull(target.find(keys.get(number - 10))).delete();
                }
                target.tidy();
            }
        }
    }

    private static void fillAndThin(Partition target, List<Key> keys) {
        keys.forEach(key -> target.createString(key, key.name(), Expiry.NEVER));
        assertEquals(keys.size(), target.size());
        for (Key key : keys.subList(10, keys.size())) {
            Entry entry = requireNonNull(target.find(key));
            assertEquals(key.name(), string(entry));
            entry.delete();
            target.tidy();
        }
        assertEquals(10, target.size());
    }
}
