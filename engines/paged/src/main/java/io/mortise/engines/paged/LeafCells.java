package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import java.nio.ByteBuffer;

/** Writes and reads the key and value of a leaf's {@link Cell}. A key or value that is too long for a cell goes into a blob. */
final class LeafCells {

    private LeafCells() {}

    static Bytes of(Bytes key, Bytes value, Space space) {
        int kept = Math.min(key.length(), space.pages.geometry.maxCellKey());
        boolean truncated = kept < key.length();
        ByteBuffer cell = allocate(1 + kept + (truncated ? Reference.BLOB_BYTES : 0), value, space);
        cell.put((byte) (truncated ? kept | Cell.CUT : kept)).put(key.array(), key.offset(), kept);
        if (truncated) {
            space.writeBlob(key).writeBlob(cell);
        }
        return appendValue(cell, value, space);
    }

    /** A copy of the cell with another value. The blob of the old value is freed. */
    static Bytes withValue(Bytes old, Bytes value, Space space) {
        int start = Cell.valueStart(old);
        if (Cell.hasValueBlob(old)) {
            space.free(Cell.blobAt(old, start + 1));
        }
        return appendValue(Packing.put(allocate(start, value, space), old.slice(0, start)), value, space);
    }

    static Bytes key(Bytes cell, Pages pages) {
        return Cell.isCut(cell) ? pages.readBlob(Cell.blobAt(cell, Cell.stemEnd(cell))) : Cell.stem(cell);
    }

    static Bytes value(Bytes cell, Pages pages) {
        int start = Cell.valueStart(cell);
        if (start == cell.length()) {
            return Bytes.EMPTY;
        }
        return Cell.hasValueBlob(cell)
                ? pages.readBlob(Cell.blobAt(cell, start + 1))
                : cell.slice(start + 1, cell.length());
    }

    private static boolean fits(Bytes value, Space space) {
        return value.length() <= space.pages.geometry.maxCellValue();
    }

    private static ByteBuffer allocate(int keyBytes, Bytes value, Space space) {
        int valueBytes = value.isEmpty() ? 0 : 1 + (fits(value, space) ? value.length() : Reference.BLOB_BYTES);
        return ByteBuffer.allocate(keyBytes + valueBytes);
    }

    private static Bytes appendValue(ByteBuffer cell, Bytes value, Space space) {
        if (!fits(value, space)) {
            space.writeBlob(value).writeBlob(cell.put(Cell.IN_BLOB));
        } else if (!value.isEmpty()) {
            Packing.put(cell.put(Cell.IN_PLACE), value);
        }
        return Bytes.wrap(cell.array(), cell.arrayOffset(), cell.position());
    }
}
