package io.mortise.engines.paged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a record store in files must do, at sizes that make it grow many times. */
public abstract class RecordStoreConformance {

    @TempDir
    private Path folder;

    /** Opens new records in an empty folder, or the kept ones. */
    protected abstract RecordStore open(Path folder) throws IOException;

    /** Whether removed records make room at once. A store that returns their space in the background must test that itself. */
    protected boolean reusesSpaceInPlace() {
        return true;
    }

    @Test
    void threadsKeepTheirRecordsWhileTheStoreGrows() throws IOException {
        try (RecordStore store = open(folder)) {
            List<CompletableFuture<Model>> models = IntStream.range(0, 4)
                    .mapToObj(seed -> CompletableFuture.supplyAsync(
                            () -> new Model(seed).change(store, 30_000), task -> new Thread(task).start()))
                    .toList();
            models.stream().map(CompletableFuture::join).toList().forEach(model -> model.verify(store));
        }
    }

    @Test
    void aKeptStoreReopensAndGoesOnGrowing() throws IOException {
        Model model = new Model(1);
        long bytes = 0;
        for (int round = 0; round < 3; round++) {
            RecordStore store = open(folder);
            assertThat(store.bytesUsed()).isEqualTo(bytes);
            model.verify(store);
            model.change(store, 10_000);
            bytes = store.bytesUsed();
            store.keep();
        }
    }

    @Test
    void aWrongForecastOfGrowthHarmsNoRecord() throws IOException {
        Model model = new Model(5);
        RecordStore growing = open(folder);
        for (double factor : new double[] {8, 1, 8}) {
            model.change(growing, 2000);
            growing.expectGrowth(factor);
            model.change(growing, 100).verify(growing);
        }
        growing.keep();
        try (RecordStore store = open(folder)) {
            model.change(store, 2000).verify(store);
        }
    }

    @Test
    void removingEveryRecordLeavesNoBytesUsed() throws IOException {
        try (RecordStore store = open(folder)) {
            Model model = new Model(2).change(store, 10_000);
            long lengths = model.records.values().stream()
                    .mapToLong(record -> record.length)
                    .sum();
            assertThat(store.bytesUsed()).isBetween(lengths, 2 * lengths);
            model.records.keySet().forEach(store::remove);
            assertThat(store.bytesUsed()).isZero();
        }
    }

    @Test
    void vacatedSpaceIsUsedAgain() throws IOException {
        assumeTrue(reusesSpaceInPlace());
        try (RecordStore store = open(folder)) {
            Model model = new Model(3).change(store, 40_000);
            long before = fileBytes();
            model.change(store, 120_000);
            assertThat(fileBytes()).isLessThanOrEqualTo(before * 5 / 2);
        }
    }

    @Test
    void spaceIsUsedAgainWhenSizesDrift() throws IOException {
        assumeTrue(reusesSpaceInPlace());
        int total = 20 << 20;
        long firstSize = 0;
        Model survivors = new Model(5);
        RecordStore store = open(folder);
        survivors.change(store, 3000);
        for (int length : List.of(400, 500, 600, 800, 1000, 1200, 1500, 2000, 2500, 3000, 4000)) {
            byte[] record = new byte[length];
            for (long id = 1; id <= total / length; id++) {
                assertThat(store.put(id, record)).isTrue();
                if (id == 1000) { // A store that is reorganizing its files must be able to stop.
                    store.keep();
                    store = open(folder);
                }
            }
            firstSize = firstSize == 0 ? fileBytes() : firstSize;
            assertThat(fileBytes()).as("with records of %d bytes", length).isLessThanOrEqualTo(2 * firstSize);
            LongStream.rangeClosed(1, total / length).forEach(store::remove);
        }
        survivors.verify(store);
        store.close();
    }

    @Test
    void aKeptFileThatIsCutShortIsRefused() throws IOException {
        RecordStore store = open(folder);
        new Model(4).change(store, 10_000);
        store.keep();
        Path largest = files().stream()
                .max(Comparator.comparing(RecordStoreConformance::size))
                .orElseThrow();
        try (FileChannel file = FileChannel.open(largest, StandardOpenOption.WRITE)) {
            file.truncate(file.size() / 4);
        }
        assertThatIOException().isThrownBy(() -> open(folder)).withMessageContaining(largest.toString());
    }

    private long fileBytes() throws IOException {
        return files().stream().mapToLong(RecordStoreConformance::size).sum();
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }

    private static long size(Path file) {
        return file.toFile().length();
    }

    /** What a store should hold under the ids that belong to one seed. */
    private static final class Model {
        private static final int IDS = 15_000;

        private final Map<Long, byte[]> records = new HashMap<>();
        private final SplittableRandom random;
        private final long firstId;

        Model(int seed) {
            random = new SplittableRandom(seed);
            firstId = (long) -seed << 40;
        }

        Model change(RecordStore store, int steps) {
            for (int step = 0; step < steps; step++) {
                long id = firstId + random.nextInt(IDS);
                verify(store, id);
                if (random.nextInt(5) == 0) {
                    store.remove(id);
                    records.remove(id);
                } else {
                    byte[] record = new byte[1 + random.nextInt(random.nextInt(5) == 0 ? RecordStore.MAX_RECORD : 100)];
                    random.nextBytes(record);
                    assertThat(store.put(id, record)).isTrue();
                    records.put(id, record);
                }
            }
            return this;
        }

        void verify(RecordStore store) {
            IntStream.range(0, IDS).forEach(index -> verify(store, firstId + index));
        }

        /** The hints must not change what is read. */
        private void verify(RecordStore store, long id) {
            if (id % 2 == 0 && !store.isCached(id) && id % 4 == 0) {
                store.preload(id);
            }
            if (!Arrays.equals(store.get(id), records.get(id))) {
                throw new AssertionError("Record " + id + " is not as it was put");
            }
        }
    }
}
