package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import java.nio.ByteBuffer;
import java.util.function.ObjIntConsumer;

/**
 * The layout of what a {@link Node} holds.
 *
 * <pre>
 * stem:    | cut: 1 bit, length: 7 bits | the key, or its start if it is cut |
 * leaf:    | stem | blob of the whole key, if it is cut | value |
 * value:   nothing if it is empty, or | 0 | bytes |, or | 1 | blob |
 * branch:  | stem of the first key below | id of the child: 8 | elements below: 8 |
 * </pre>
 */
final class Cell {

    static final int LINK_BYTES = 2 * Long.BYTES;

    private static final int CUT = 0x80;
    private static final byte IN_PLACE = 0;
    private static final byte IN_BLOB = 1;

    private Cell() {}

    static Bytes of(Bytes key, Bytes value, Space space) {
        int kept = Math.min(key.length(), space.pages.geometry.maxCellKey());
        boolean cut = kept < key.length();
        ByteBuffer cell = allocate(1 + kept + (cut ? Reference.BLOB_BYTES : 0), value, space);
        cell.put((byte) (cut ? kept | CUT : kept)).put(key.array(), key.offset(), kept);
        if (cut) {
            space.writeBlob(key).writeBlob(cell);
        }
        return finish(cell, value, space);
    }

    /** A leaf's cell with another value. The old one is freed. */
    static Bytes withValue(Bytes old, Bytes value, Space space) {
        int start = valueStart(old);
        if (hasValueBlob(old)) {
            space.free(blobAt(old, start + 1));
        }
        return finish(Packing.put(allocate(start, value, space), old.slice(0, start)), value, space);
    }

    /** A branch's cell for a child that is not empty. */
    static Bytes link(long id, Node child) {
        Bytes first = child.cell(0);
        int stemEnd = stemEnd(first);
        byte[] cell = new byte[stemEnd + LINK_BYTES];
        first.slice(0, stemEnd).copyTo(cell, 0);
        Packing.setLong(cell, stemEnd, id);
        Packing.setLong(cell, stemEnd + Long.BYTES, child.size());
        return Bytes.wrap(cell);
    }

    static boolean isCut(Bytes cell) {
        return (cell.at(0) & CUT) != 0;
    }

    /** The key, or its start if it is cut. */
    static Bytes stem(Bytes cell) {
        return cell.slice(1, stemEnd(cell));
    }

    static Bytes key(Bytes cell, Pages pages) {
        return isCut(cell) ? pages.readBlob(blobAt(cell, stemEnd(cell))) : stem(cell);
    }

    static Bytes value(Bytes cell, Pages pages) {
        int start = valueStart(cell);
        if (start == cell.length()) {
            return Bytes.EMPTY;
        }
        return hasValueBlob(cell) ? pages.readBlob(blobAt(cell, start + 1)) : cell.slice(start + 1, cell.length());
    }

    /** Visits the blobs of a leaf's cell, each with the position of its id in the array. */
    static void forEachBlob(Bytes cell, ObjIntConsumer<Reference> visitor) {
        if (isCut(cell)) {
            visitor.accept(blobAt(cell, stemEnd(cell)), cell.offset() + stemEnd(cell));
        }
        if (hasValueBlob(cell)) {
            int position = valueStart(cell) + 1;
            visitor.accept(blobAt(cell, position), cell.offset() + position);
        }
    }

    private static int stemEnd(Bytes cell) {
        return 1 + (cell.at(0) & (CUT - 1));
    }

    private static int valueStart(Bytes cell) {
        return stemEnd(cell) + (isCut(cell) ? Reference.BLOB_BYTES : 0);
    }

    private static boolean hasValueBlob(Bytes cell) {
        int start = valueStart(cell);
        return start < cell.length() && cell.at(start) == IN_BLOB;
    }

    private static Reference blobAt(Bytes cell, int position) {
        return Reference.readBlob(Packing.buffer(cell.slice(position, cell.length())));
    }

    private static boolean fits(Bytes value, Space space) {
        return value.length() <= space.pages.geometry.maxCellValue();
    }

    private static ByteBuffer allocate(int keyBytes, Bytes value, Space space) {
        int valueBytes = value.isEmpty() ? 0 : 1 + (fits(value, space) ? value.length() : Reference.BLOB_BYTES);
        return ByteBuffer.allocate(keyBytes + valueBytes);
    }

    private static Bytes finish(ByteBuffer cell, Bytes value, Space space) {
        if (!fits(value, space)) {
            space.writeBlob(value).writeBlob(cell.put(IN_BLOB));
        } else if (!value.isEmpty()) {
            Packing.put(cell.put(IN_PLACE), value);
        }
        return Bytes.wrap(cell.array(), cell.arrayOffset(), cell.position());
    }
}
