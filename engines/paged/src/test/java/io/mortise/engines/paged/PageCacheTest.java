package io.mortise.engines.paged;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.mortise.api.bytes.Bytes;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A page that has stayed in the cache reads as the same object, and one that was fetched again does not. */
final class PageCacheTest {

    /** Several times what the cache holds. */
    private static final int PAGES = 5_000;

    private static final long BRANCH = PAGES + 1;
    private static final long LEAF = PAGES + 2;

    private final RandomGenerator random = new SplittableRandom(1);
    private BufferedRecords records;
    private PageCache.StoreView cache;

    @BeforeEach
    void storePages(@TempDir Path folder) throws IOException {
        records = new BufferedRecords(folder, new MemoryEngine()::openRecords, Long.MAX_VALUE, Runnable::run);
        records.create();
        cache = new PageCache(1 << 20).new StoreView(records);
        for (long id = 0; id < PAGES; id++) {
            records.put(id, filled(BTreeNode.EMPTY_LEAF, 1_000).array());
        }
        records.put(BRANCH, filled(BTreeNode.EMPTY_BRANCH, 1_000).array());
        records.put(LEAF, filled(BTreeNode.EMPTY_LEAF, 1_000).array());
    }

    @Test
    void aWalkOverManyLeavesDoesNotPushOutABranch() {
        readAllLeaves();
        BTreeNode branch = cache.read(BRANCH);
        readAllLeaves();
        assertSame(branch, cache.read(BRANCH));
    }

    @Test
    void aLeafOnProbationServesItsCommandAndThenLeaves() {
        readAllLeaves();
        BTreeNode leaf = cache.read(LEAF);
        assertSame(leaf, cache.read(LEAF));
        readAllLeaves();
        assertNotSame(leaf, cache.read(LEAF));
    }

    @Test
    void aLeafThatIsSoonWantedAgainStays() {
        readAllLeaves();
        BTreeNode first = cache.read(LEAF);
        LongStream.range(2_000, 2_100).forEach(cache::read);
        BTreeNode second = cache.read(LEAF);
        assertNotSame(first, second);
        readAllLeaves();
        assertSame(second, cache.read(LEAF));
    }

    @Test
    void everyChangeReachesTheStoreWhicheverWayItsPageLeaves() {
        Map<Long, byte[]> latest = new HashMap<>();
        for (int step = 0; step < 50_000; step++) {
            long id = random.nextInt(random.nextBoolean() ? PAGES : PAGES / 10);
            if (random.nextBoolean()) {
                assertArrayEquals(
                        latest.computeIfAbsent(id, records::require),
                        cache.read(id).array());
            } else {
                BTreeNode node =
                        filled(id % 8 == 0 ? BTreeNode.EMPTY_BRANCH : BTreeNode.EMPTY_LEAF, random.nextInt(1, 2_000));
                cache.write(id, node);
                latest.put(id, node.array());
            }
        }
        cache.evictAll(true);
        assertEquals(0, cache.growth());
        latest.forEach((id, array) -> assertArrayEquals(array, records.require(id)));
    }

    private void readAllLeaves() {
        LongStream.range(0, PAGES).forEach(cache::read);
    }

    private BTreeNode filled(BTreeNode empty, int length) {
        byte[] cell = new byte[length];
        random.nextBytes(cell);
        return empty.splice(0, 0, List.of(Bytes.wrap(cell)));
    }
}
