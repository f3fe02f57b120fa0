package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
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

    static final int CUT = 0x80;
    static final byte IN_PLACE = 0;
    static final byte IN_BLOB = 1;

    private Cell() {}

    /** The cell of a branch that links to a child, given the child's first cell and the number of elements below it. */
    static Bytes link(long id, Bytes firstCell, long elements) {
        int stemEnd = stemEnd(firstCell);
        byte[] cell = new byte[stemEnd + LINK_BYTES];
        firstCell.slice(0, stemEnd).copyTo(cell, 0);
        Packing.setLong(cell, stemEnd, id);
        Packing.setLong(cell, stemEnd + Long.BYTES, elements);
        return Bytes.wrap(cell);
    }

    static boolean isCut(Bytes cell) {
        return (cell.at(0) & CUT) != 0;
    }

    /** The key, or its start if it is cut. */
    static Bytes stem(Bytes cell) {
        return cell.slice(1, stemEnd(cell));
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

    static int stemEnd(Bytes cell) {
        return 1 + (cell.at(0) & (CUT - 1));
    }

    static int valueStart(Bytes cell) {
        return stemEnd(cell) + (isCut(cell) ? Reference.BLOB_BYTES : 0);
    }

    static boolean hasValueBlob(Bytes cell) {
        int start = valueStart(cell);
        return start < cell.length() && cell.at(start) == IN_BLOB;
    }

    static Reference blobAt(Bytes cell, int position) {
        return Reference.readBlob(Packing.buffer(cell.slice(position, cell.length())));
    }
}
