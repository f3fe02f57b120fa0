package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import java.util.function.ObjIntConsumer;

/**
 * The layout of one element of a {@link BTreeNode}.
 *
 * <pre>
 * prefix:  | truncated: 1 bit, length: 7 bits | the key, or its start if it is truncated |
 * leaf:    | prefix | blob of the whole key, if it is truncated | value |
 * value:   nothing if it is empty, or | 0 | bytes |, or | 1 | blob |
 * branch:  | prefix of the first key below | id of the child: 8 | elements below: 8 |
 * </pre>
 */
final class Cell {

    static final int LINK_BYTES = 2 * Long.BYTES;

    static final int TRUNCATED = 0x80;
    static final byte IN_PLACE = 0;
    static final byte IN_BLOB = 1;

    private Cell() {}

    /** The cell of a branch that links to a child, given the child's first cell and the number of elements below it. */
    static Bytes link(long id, Bytes firstCell, long elements) {
        int keyPrefixEnd = keyPrefixEnd(firstCell);
        byte[] cell = new byte[keyPrefixEnd + LINK_BYTES];
        firstCell.slice(0, keyPrefixEnd).copyTo(cell, 0);
        BigEndian.setLong(cell, keyPrefixEnd, id);
        BigEndian.setLong(cell, keyPrefixEnd + Long.BYTES, elements);
        return Bytes.wrap(cell);
    }

    static boolean isTruncated(Bytes cell) {
        return (cell.at(0) & TRUNCATED) != 0;
    }

    /** The key, or its start if it is truncated. */
    static Bytes keyPrefix(Bytes cell) {
        return cell.slice(1, keyPrefixEnd(cell));
    }

    /** Visits the blobs of a leaf's cell, each with the position of its id in the array. */
    static void forEachBlob(Bytes cell, ObjIntConsumer<RecordReference> visitor) {
        if (isTruncated(cell)) {
            visitor.accept(blobAt(cell, keyPrefixEnd(cell)), cell.offset() + keyPrefixEnd(cell));
        }
        if (hasValueBlob(cell)) {
            int position = valueStart(cell) + 1;
            visitor.accept(blobAt(cell, position), cell.offset() + position);
        }
    }

    static int keyPrefixEnd(Bytes cell) {
        return 1 + (cell.at(0) & (TRUNCATED - 1));
    }

    static int valueStart(Bytes cell) {
        return keyPrefixEnd(cell) + (isTruncated(cell) ? RecordReference.BLOB_BYTES : 0);
    }

    static boolean hasValueBlob(Bytes cell) {
        int start = valueStart(cell);
        return start < cell.length() && cell.at(start) == IN_BLOB;
    }

    static RecordReference blobAt(Bytes cell, int position) {
        return RecordReference.readBlob(BigEndian.buffer(cell.slice(position, cell.length())));
    }
}
