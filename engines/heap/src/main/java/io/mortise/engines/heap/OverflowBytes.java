package io.mortise.engines.heap;

import io.mortise.api.bytes.Bytes;

/** A name or a packed value that is too long for a record, in an array of its own. */
final class OverflowBytes {

    /** This object, and its array's header. */
    private static final int OVERHEAD = 40;

    private byte[] array;
    private int length;

    OverflowBytes(Bytes content) {
        array = content.toArray();
        length = array.length;
    }

    byte[] array() {
        return array;
    }

    int length() {
        return length;
    }

    Bytes bytes() {
        return Bytes.wrap(array, 0, length);
    }

    long bytesUsed() {
        return OVERHEAD + (long) array.length;
    }

    /** Replaces a range with an uninitialized gap. A new array has room to grow by an eighth. */
    void splice(int at, int removed, int inserted) {
        int newLength = length - removed + inserted;
        byte[] target = array;
        if (newLength > array.length || newLength < array.length / 2) {
            target = new byte[newLength + newLength / 8];
            System.arraycopy(array, 0, target, 0, at);
        }
        System.arraycopy(array, at + removed, target, at + inserted, length - at - removed);
        array = target;
        length = newLength;
    }
}
