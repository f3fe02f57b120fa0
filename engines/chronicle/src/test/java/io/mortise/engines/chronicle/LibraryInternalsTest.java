package io.mortise.engines.chronicle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.mortise.engines.paged.RecordStore;
import io.mortise.engines.paged.files.RecordIds;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;
import net.openhft.chronicle.hash.impl.VanillaChronicleHash;
import net.openhft.chronicle.hash.impl.util.jna.PosixFallocate;
import net.openhft.chronicle.map.ChronicleMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What this engine assumes about Chronicle Map beyond its API. After an upgrade of the library, look here first. */
class LibraryInternalsTest {

    private static final int SEGMENTS = 2;

    @Test
    void entriesLieWhereTheTierLooksForThem() {
        SplittableRandom random = new SplittableRandom(1);
        try (ChronicleMap<PlacedKey, byte[]> map = MapFiles.builder(SEGMENTS).create()) {
            for (int length = 1; length <= RecordStore.MAX_RECORD; length++) {
                int index = length % SEGMENTS;
                Tier tier = new MapSegment(map, index).tier();
                long key = random.nextLong();
                PlacedKey placed = new PlacedKey(key, key << 1 | index);
                byte[] record = new byte[length];
                random.nextBytes(record);

                map.put(placed, record);
                assertThat(tier.read(tier.find(key))).isEqualTo(record);
                random.nextBytes(record);
                tier.overwrite(tier.find(key), record);
                assertThat(map.remove(placed)).isEqualTo(record);
                assertThat(tier.find(key)).isEqualTo(Tier.ABSENT);
            }
        }
    }

    @Test
    void theMapFindsCountsAndFreesWhatTheTierInserts() {
        SplittableRandom random = new SplittableRandom(2);
        try (ChronicleMap<PlacedKey, byte[]> map = MapFiles.builder(SEGMENTS).create()) {
            Tier tier = new MapSegment(map, 1).tier();
            for (int length = 1; length <= RecordStore.MAX_RECORD; length++) {
                long key = random.nextLong();
                byte[] record = new byte[length];
                random.nextBytes(record);

                assertThat(tier.insert(key, record)).isTrue();
                assertThat(map.longSize()).isOne();
                assertThat(map.remove(new PlacedKey(key, key << 1 | 1))).isEqualTo(record);
            }
        }
    }

    @Test
    void theMapAndTheTierShareTheFreeChunksAndSlots() {
        try (ChronicleMap<PlacedKey, byte[]> map = MapFiles.builder(1).create()) {
            Tier tier = new MapSegment(map, 0).tier();
            for (int round = 0; round < 3; round++) {
                Map<Long, Byte> expected = new HashMap<>();
                for (int id = 1; id <= MapSegment.ENTRIES; id++) {
                    long key = RecordIds.mix(id);
                    byte[] record = {(byte) id};
                    if (id % 2 == 0) {
                        map.put(new PlacedKey(key, key), record);
                    } else {
                        assertThat(tier.insert(key, record)).isTrue();
                    }
                    expected.put(key, record[0]);
                }
                Map<Long, Byte> visited = new HashMap<>();
                tier.forEach(entry -> visited.put(tier.key(entry), tier.read(entry)[0]));
                assertThat(visited).isEqualTo(expected);

                tier.clear();
                assertThat(map.longSize()).isZero();
            }
        }
    }

    @Test
    void aRecordNeverRunsPastTheLastChunk() {
        try (ChronicleMap<PlacedKey, byte[]> map = MapFiles.builder(1).create()) {
            Tier tier = new MapSegment(map, 0).tier();
            for (int chunks = 3; chunks <= 257; chunks++) {
                byte[] record = new byte[chunks * MapSegment.CHUNK_BYTES - 10];
                int stored = 0;
                while (tier.insert(RecordIds.mix(stored + 1), record)) {
                    stored++;
                }
                assertThat(stored).isEqualTo(MapSegment.CHUNKS / chunks);
                tier.clear();
            }
        }
    }

    @Test
    void aTierRefusesTinyRecordsBeforeItsTableIsFull() {
        try (ChronicleMap<PlacedKey, byte[]> map = MapFiles.builder(1).create()) {
            Tier tier = new MapSegment(map, 0).tier();
            int stored = 0;
            while (tier.insert(RecordIds.mix(stored + 1), new byte[1])) {
                stored++;
            }

            assertThat(stored).isBetween(MapSegment.ENTRIES, 8192 * 4 / 5);
        }
    }

    @Test
    void aSegmentTakesItsShareOfAFileAndRefusesMoreThanItsChunks(@TempDir Path folder) throws IOException {
        try (MapFiles files = new MapFiles(folder)) {
            long expected = files.nextBytes();
            files.create();
            MapSegment segment = files.segments().get(0);
            long stored = 0;
            while (segment.offer(RecordIds.mix(stored + 1), new byte[1000])) {
                stored++;
            }

            assertThat(Files.size(folder.resolve("map-0"))).isCloseTo(expected, withinPercentage(5));
            assertThat(stored * 1024).isEqualTo((long) MapSegment.CHUNKS * MapSegment.CHUNK_BYTES);
        }
    }

    /** The bundle replaces this class. If the library stopped calling it, a full disk could end the process. */
    @Test
    void theLibraryAllocatesANewFileThroughPosixFallocate() throws IOException {
        try (InputStream caller = VanillaChronicleHash.class.getResourceAsStream("VanillaChronicleHash.class")) {
            assertThat(new String(caller.readAllBytes(), StandardCharsets.ISO_8859_1))
                    .contains(PosixFallocate.class.getName().replace('.', '/'), "(Ljava/io/FileDescriptor;JJ)V");
        }
    }
}
