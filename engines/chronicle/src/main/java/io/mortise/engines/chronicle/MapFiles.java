package io.mortise.engines.chronicle;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import net.openhft.chronicle.hash.serialization.SizeMarshaller;
import net.openhft.chronicle.map.ChronicleMap;
import net.openhft.chronicle.map.ChronicleMapBuilder;

/** A store's maps, one in each file. The first is small, and each is twice as large as the last, up to a limit. */
final class MapFiles implements AutoCloseable {

    private static final int FIRST_SEGMENTS = 2;

    /** The largest file has 128 segments, 37 MB: quick to allocate, and few enough files for a large store. */
    private static final int DOUBLINGS = 6;

    private final Path folder;
    private final List<ChronicleMap<PlacedKey, byte[]>> maps = new ArrayList<>();
    private final List<MapSegment> segments = new ArrayList<>();
    private volatile int nextSegments = FIRST_SEGMENTS;

    MapFiles(Path folder) {
        this.folder = folder;
    }

    /** Loads the library, which takes long enough that a client's first write should not wait for it. */
    static void warmUp() {
        try (ChronicleMap<PlacedKey, byte[]> map = builder(1).create()) {
            MapSegment segment = new MapSegment(map, 0);
            segment.add(0, new byte[1]);
            segment.remove(0);
        }
    }

    /** The segments of all maps, in order. */
    List<MapSegment> segments() {
        return segments;
    }

    /** The size of the file that would be added next. Safe on any thread. */
    long nextBytes() {
        return (long) nextSegments * MapSegment.FILE_BYTES;
    }

    /** Adds an empty map. */
    void create() throws IOException {
        try {
            openNext();
        } catch (IOException e) {
            Files.deleteIfExists(nextFile());
            throw e;
        }
    }

    /** Adds the next of the kept maps. */
    void reopen() throws IOException {
        if (Files.size(nextFile()) < (long) nextSegments * MapSegment.CHUNKS * MapSegment.CHUNK_BYTES) {
            throw new IOException(nextFile() + " is cut short");
        }
        openNext();
    }

    private void openNext() throws IOException {
        ChronicleMap<PlacedKey, byte[]> map =
                builder(nextSegments).createPersistedTo(nextFile().toFile());
        maps.add(map);
        for (int index = 0; index < map.segments(); index++) {
            segments.add(new MapSegment(map, index));
        }
        nextSegments = FIRST_SEGMENTS << Math.min(maps.size(), DOUBLINGS);
    }

    static ChronicleMapBuilder<PlacedKey, byte[]> builder(int segments) {
        return ChronicleMap.of(PlacedKey.class, byte[].class)
                .keyReaderAndDataAccess(new PlacedKey.Access(), new PlacedKey.Access())
                .keySizeMarshaller(SizeMarshaller.constant(Long.BYTES))
                .actualSegments(segments)
                .actualChunkSize(MapSegment.CHUNK_BYTES)
                .actualChunksPerSegmentTier(MapSegment.CHUNKS)
                .entriesPerSegment(MapSegment.ENTRIES)
                .allowSegmentTiering(false)
                .checksumEntries(false)
                .skipCloseOnExitHook(true);
    }

    private Path nextFile() {
        return folder.resolve("map-" + maps.size());
    }

    @Override
    public void close() {
        maps.forEach(ChronicleMap::close);
        maps.clear();
    }
}
