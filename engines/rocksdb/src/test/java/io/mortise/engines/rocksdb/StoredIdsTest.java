package io.mortise.engines.rocksdb;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StoredIdsTest {

    private static final int CACHE_BYTES = 1 << 20;
    private static final byte[] RECORD = {1};

    private final SplittableRandom random = new SplittableRandom(1);
    private final Queue<Runnable> steps = new ArrayDeque<>();
    private final HeapBudget budget = new HeapBudget(CACHE_BYTES, CACHE_BYTES);
    private RocksDbFiles files;
    private StoredIds storedIds;

    @BeforeEach
    void open(@TempDir Path folder) throws IOException {
        NativeLibrary.load();
        files = new RocksDbFiles(folder, new RocksDbOptions(CACHE_BYTES));
        storedIds = new StoredIds(files, budget, steps::add);
    }

    @AfterEach
    void close() {
        files.close();
    }

    @Test
    void knowsIdsThatWereWrittenBeforeDuringAndAfterItsBuild() throws IOException {
        long[] before = write(50_000);
        startBuild();
        assertFalse(steps.isEmpty());
        assertEquals(1000, passedOfAbsent(1000));
        long[] during = write(1000);
        finishBuild();
        long[] after = write(1000);

        for (long[] ids : new long[][] {before, during, after}) {
            assertTrue(Arrays.stream(ids).allMatch(storedIds::mayContain));
        }
        assertTrue(passedOfAbsent(1000) < 10);
    }

    @Test
    void replacesAFilterThatTheStoreHasOutgrown() throws IOException {
        write(100);
        startBuild();
        write(50_000);
        assertTrue(passedOfAbsent(1000) > 500);

        startBuild();
        finishBuild();
        assertTrue(passedOfAbsent(1000) < 10);
    }

    @Test
    void buildsNothingWhileFewLookupsMiss() throws IOException {
        write(1000);
        storedIds.missed();
        storedIds.buildIfDue();
        assertEquals(1000, passedOfAbsent(1000));
    }

    @Test
    void staysWithinTheBudgetAndReturnsItsShare() throws IOException {
        write(1000);
        long taken = budget.reserveForFilter(1, Long.MAX_VALUE);
        startBuild();
        assertEquals(1000, passedOfAbsent(1000));

        budget.releaseFromFilter(taken);
        startBuild();
        assertTrue(passedOfAbsent(1000) < 10);
        storedIds.close();
        assertEquals(taken, budget.reserveForFilter(1, Long.MAX_VALUE));
    }

    private long[] write(int count) throws IOException {
        long[] ids = random.longs(count).sorted().map(id -> id ^ Long.MIN_VALUE).toArray();
        storedIds.add(ids);
        files.ingest(RECORD, ids, id -> RECORD);
        return ids;
    }

    private void startBuild() throws IOException {
        LongStream.range(0, 10_000).forEach(miss -> storedIds.missed());
        storedIds.buildIfDue();
    }

    private void finishBuild() {
        while (!steps.isEmpty()) {
            steps.remove().run();
        }
    }

    private long passedOfAbsent(int count) {
        return random.longs(count).filter(storedIds::mayContain).count();
    }
}
