package io.mortise.engines.heap;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class MemoryTest {

    private static final int KEYS = 160_000;

    private final TestStore heap = new TestStore();

    @AfterEach
    void checkInvariants() {
        heap.checkInvariants();
    }

    @Test
    void aKeyOf16BytesWithAValueOf64TakesUnder105() {
        fill(KEYS, 64);

        assertThat(heap.store.partition(0).arena().usedBytes()).isEqualTo(88L * KEYS / TestStore.PARTITIONS);
        assertThat(heap.store.bytesUsed()).isLessThan(105L * KEYS);
    }

    @Test
    void aSmallStoreReservesLittle() {
        assertThat(reserved()).isZero();

        IntStream.range(0, 2000).forEach(number -> heap.put(number, value(number, number % 200), Expiry.NEVER));

        assertThat(reserved()).isLessThan(400_000);
    }

    @Test
    void tidyingGivesBackTheSlabsOfDeletedKeysAndKeepsTheOthers() {
        fill(KEYS, 64);
        IntStream.range(0, KEYS).forEach(number -> {
            if (number % 101 == 0) {
                heap.find(number).setExpiresAt(number + 1L);
            } else {
                heap.find(number).delete();
            }
        });

        heap.tidy();

        assertThat(reserved()).isLessThan(400_000);
        assertThat(heap.store.bytesUsed()).isLessThan(300_000);
        for (int number = 0; number < KEYS; number += 101) {
            assertThat(read(number)).isEqualTo(value(number, 64));
            assertThat(heap.find(number).expiresAt()).isEqualTo(number + 1L);
        }
    }

    @Test
    void overwritingWithOtherSizesLeavesLittleUnused() {
        int keys = 20_000;
        for (int length : new int[] {300, 20, 1500, 3000, 100}) {
            fill(keys, length);
            heap.tidy();
        }

        assertThat(reserved()).isLessThan(keys * 128L * 13 / 10);
        assertThat(heap.store.bytesUsed()).isLessThan(keys * 128L * 13 / 10);
    }

    @Test
    void refreshingAnExpiryTimeTakesNoMemory() {
        heap.put(0, value(0, 8), 1);
        long before = heap.store.bytesUsed();

        for (long time = 2; time < 100_000; time++) {
            heap.find(0).setExpiresAt(time);
        }

        assertThat(heap.store.bytesUsed()).isEqualTo(before);
    }

    @Test
    void aSmallStreamEntryAfterAHugeOneTakesLittle() {
        StreamValue stream = (StreamValue) heap.create(0, ValueType.STREAM).value();
        stream.add(new StreamId(1, 0), List.of(value(0, 1), value(0, 1 << 20)));
        stream.add(new StreamId(2, 0), List.of(value(0, 1), value(0, 1)));

        stream.trim(1, StreamId.MIN);

        assertThat(heap.store.bytesUsed()).isLessThan(30_000);
    }

    @Test
    void partitionsShareSlabsAcrossThreadsWhileAnotherPrefetches() {
        Key[] keys = IntStream.range(0, 64).mapToObj(TestStore::key).toArray(Key[]::new);
        CompletableFuture<?> writers = CompletableFuture.allOf(IntStream.range(0, 4)
                .mapToObj(
                        partition -> CompletableFuture.runAsync(() -> churn(partition), job -> new Thread(job).start()))
                .toArray(CompletableFuture<?>[]::new));

        while (!writers.isDone()) {
            heap.store.prefetch(
                    Arrays.stream(keys).mapToInt(Key::slot).toArray(),
                    Arrays.stream(keys).mapToLong(Key::hash).toArray(),
                    keys.length);
        }

        assertThat(writers).isCompleted();
    }

    /** Fills and empties one partition again and again, and checks each value before it goes. */
    private void churn(int partition) {
        SplittableRandom random = new SplittableRandom(partition);
        for (int round = 0; round < 20; round++) {
            int length = random.nextInt(400);
            int end = random.nextInt(4000) * TestStore.PARTITIONS;
            for (int number = partition; number < end; number += TestStore.PARTITIONS) {
                heap.put(number, value(number, length), Expiry.NEVER);
            }
            for (int number = partition; number < end; number += TestStore.PARTITIONS) {
                assertThat(read(number)).isEqualTo(value(number, length));
                if (random.nextInt(10) > 0) {
                    heap.find(number).delete();
                }
                if (heap.store.hasChores(partition, 0)) {
                    heap.store.partition(partition).tidy();
                }
            }
        }
    }

    private void fill(int keys, int length) {
        IntStream.range(0, keys).forEach(number -> heap.put(number, value(number, length), Expiry.NEVER));
    }

    private Bytes read(int number) {
        return ((StringValue) heap.find(number).value()).bytes();
    }

    private long reserved() {
        return heap.store.slabs().bytesReserved();
    }

    private static Bytes value(int number, int length) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) (number % 251));
        return Bytes.wrap(bytes);
    }
}
