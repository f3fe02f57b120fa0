package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import java.nio.ByteBuffer;

/** Writes and reads the key and value of a leaf's {@link Cell}. A key or value that is too long for a cell goes into a blob. */
final class LeafCells {

    private LeafCells() {}

    static Bytes of(Bytes key, Bytes value, PageSpace space) {
        int kept = Math.min(key.length(), space.pages.sizes.maxCellKey());
        boolean truncated = kept < key.length();
        ByteBuffer cell = allocate(1 + kept + (truncated ? RecordReference.BLOB_BYTES : 0), value, space);
        cell.put((byte) (truncated ? kept | Cell.TRUNCATED : kept)).put(key.array(), key.offset(), kept);
        if (truncated) {
            space.writeBlob(key).writeBlob(cell);
        }
        return appendValue(cell, value, space);
    }

    /** A copy of the cell with another value. The blob of the old value is freed. */
    static Bytes withValue(Bytes old, Bytes value, PageSpace space) {
        int start = Cell.valueStart(old);
        if (Cell.hasValueBlob(old)) {
            space.free(Cell.blobAt(old, start + 1));
        }
        return appendValue(BigEndian.put(allocate(start, value, space), old.slice(0, start)), value, space);
    }

    static Bytes key(Bytes cell, PageManager pages) {
        return Cell.isTruncated(cell)
                ? pages.readBlob(Cell.blobAt(cell, Cell.keyPrefixEnd(cell)))
                : Cell.keyPrefix(cell);
    }

    static Bytes value(Bytes cell, PageManager pages) {
        int start = Cell.valueStart(cell);
        if (start == cell.length()) {
            return Bytes.EMPTY;
        }
        return Cell.hasValueBlob(cell)
                ? pages.readBlob(Cell.blobAt(cell, start + 1))
                : cell.slice(start + 1, cell.length());
    }

    private static boolean fits(Bytes value, PageSpace space) {
        return value.length() <= space.pages.sizes.maxCellValue();
    }

    private static ByteBuffer allocate(int keyBytes, Bytes value, PageSpace space) {
        int valueBytes = value.isEmpty() ? 0 : 1 + (fits(value, space) ? value.length() : RecordReference.BLOB_BYTES);
        return ByteBuffer.allocate(keyBytes + valueBytes);
    }

    private static Bytes appendValue(ByteBuffer cell, Bytes value, PageSpace space) {
        if (!fits(value, space)) {
            space.writeBlob(value).writeBlob(cell.put(Cell.IN_BLOB));
        } else if (!value.isEmpty()) {
            BigEndian.put(cell.put(Cell.IN_PLACE), value);
        }
        return Bytes.wrap(cell.array(), cell.arrayOffset(), cell.position());
    }
}
