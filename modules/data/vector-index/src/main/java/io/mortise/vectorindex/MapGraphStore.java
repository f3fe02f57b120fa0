package io.mortise.vectorindex;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedMapValue;
import java.nio.ByteBuffer;

/**
 * Keeps a graph in the fields of a map that start with the bytes 1 to 3. The map's owner may use all other fields. An
 * instance remembers the header, so nothing else may change the graph while it is in use.
 *
 * <pre>
 * field            value
 * 1                | size: 4 | entry node: 4 |
 * 2, segment: 4    | vector | vector | ...                               up to 32 MB of consecutive nodes
 * 3, node: 4       | levels: 1 | for each level: | count: 4 | node: 4 | node: 4 | ...
 * </pre>
 *
 * A search reads about twenty vectors for each list of links. The vectors are therefore in a few large fields, which an
 * engine finds quickly.
 */
public final class MapGraphStore implements GraphStore {

    private static final Bytes HEADER = Bytes.wrap(new byte[] {1});
    private static final int SEGMENT = 2;
    private static final int LINKS = 3;
    private static final int SEGMENT_BYTES = 32 << 20;

    /** A segment grows by an eighth, but by at most this much. */
    private static final int MAX_GROWTH = 256 << 10;

    private final SortedMapValue map;
    private final int vectorBytes;
    private final int segmentShift;
    private int size;
    private int entry;

    /** Opens the map's graph, which is empty if the map has none. */
    public MapGraphStore(SortedMapValue map, VectorSpace space) {
        this.map = map;
        vectorBytes = space.encodedBytes();
        segmentShift = Integer.numberOfTrailingZeros(Integer.highestOneBit(Math.max(1, SEGMENT_BYTES / vectorBytes)));
        Bytes header = map.get(HEADER);
        if (header != null) {
            size = LittleEndian.intAt(header, 0);
            entry = LittleEndian.intAt(header, Integer.BYTES);
        }
    }

    /** The field for a numbered thing of that kind. Such fields sort by their numbers. */
    public static Bytes field(int kind, int number) {
        return Bytes.wrap(new byte[] {
            (byte) kind, (byte) (number >>> 24), (byte) (number >>> 16), (byte) (number >>> 8), (byte) number
        });
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Bytes vector(int node) {
        return map.read(segmentOf(node), offsetOf(node), vectorBytes);
    }

    @Override
    public void setVector(int node, Bytes encoded) {
        Bytes segment = segmentOf(node);
        int offset = offsetOf(node);
        if (node == size && map.length(segment) < offset + vectorBytes) {
            int segmentLength = vectorBytes << segmentShift;
            map.write(
                    segment,
                    Math.min(offset + vectorBytes + Math.min(offset / 8, MAX_GROWTH), segmentLength),
                    Bytes.EMPTY);
        }
        map.write(segment, offset, encoded);
        if (node == size) {
            size++;
            writeHeader();
        }
    }

    @Override
    public int[][] links(int node) {
        Bytes stored = requireNonNull(map.get(field(LINKS, node)));
        int[][] links = new int[stored.at(0)][];
        for (int level = 0, offset = 1; level < links.length; level++, offset = skipLevel(stored, offset)) {
            links[level] = readLevel(stored, offset);
        }
        return links;
    }

    @Override
    public int[] links(int node, int level) {
        Bytes stored = requireNonNull(map.get(field(LINKS, node)));
        int offset = 1;
        for (int below = 0; below < level; below++) {
            offset = skipLevel(stored, offset);
        }
        return readLevel(stored, offset);
    }

    @Override
    public void setLinks(int node, int[][] links) {
        int length = 1;
        for (int[] level : links) {
            length += Integer.BYTES * (1 + level.length);
        }
        ByteBuffer stored = ByteBuffer.allocate(length).order(LITTLE_ENDIAN).put((byte) links.length);
        for (int[] level : links) {
            stored.putInt(level.length);
            for (int linked : level) {
                stored.putInt(linked);
            }
        }
        map.put(field(LINKS, node), Bytes.wrap(stored.array()));
    }

    @Override
    public void removeLast() {
        size--;
        map.remove(field(LINKS, size));
        Bytes segment = segmentOf(size);
        int used = offsetOf(size);
        if (used == 0) {
            map.remove(segment);
        } else if (used < map.length(segment) / 2) {
            map.put(segment, map.read(segment, 0, used).copy());
        }
        writeHeader();
    }

    @Override
    public int entry() {
        return entry;
    }

    @Override
    public void setEntry(int node) {
        entry = node;
        writeHeader();
    }

    private void writeHeader() {
        ByteBuffer header = ByteBuffer.allocate(2 * Integer.BYTES).order(LITTLE_ENDIAN);
        map.put(HEADER, Bytes.wrap(header.putInt(size).putInt(entry).array()));
    }

    private Bytes segmentOf(int node) {
        return field(SEGMENT, node >>> segmentShift);
    }

    private int offsetOf(int node) {
        return (node & ((1 << segmentShift) - 1)) * vectorBytes;
    }

    private static int skipLevel(Bytes stored, int offset) {
        return offset + Integer.BYTES * (1 + LittleEndian.intAt(stored, offset));
    }

    private static int[] readLevel(Bytes stored, int offset) {
        int[] links = new int[LittleEndian.intAt(stored, offset)];
        for (int index = 0; index < links.length; index++) {
            links[index] = LittleEndian.intAt(stored, offset + Integer.BYTES * (1 + index));
        }
        return links;
    }
}
