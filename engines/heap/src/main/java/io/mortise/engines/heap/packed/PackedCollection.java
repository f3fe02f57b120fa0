package io.mortise.engines.heap.packed;

import static io.mortise.engines.heap.memory.LittleEndian.getInt;
import static io.mortise.engines.heap.memory.LittleEndian.putInt;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Value;

/** What the packed collections share: a 4-byte count, then items that each start with a {@link PrefixedBytes}, one after another. */
abstract class PackedCollection implements Value {

    static final int COUNT_BYTES = Integer.BYTES;
    static final int ABSENT = -1;

    /** However high the limits are set, a collection that would pass this many bytes becomes large. */
    private static final int MAX_BYTES = 1 << 30;

    final Payload payload;

    PackedCollection(Payload payload) {
        this.payload = payload;
    }

    @Override
    public final long size() {
        return isLarge() ? payload.large().size() : count();
    }

    /** The offset of the item after the one at the offset. */
    abstract int next(byte[] array, int at);

    /** The offset of the first item. */
    int first() {
        return payload.start() + COUNT_BYTES;
    }

    final boolean isLarge() {
        return payload.format().isLarge();
    }

    final boolean hasRoomFor(long bytes) {
        return payload.length() + bytes <= MAX_BYTES;
    }

    final int count() {
        return getInt(payload.array(), payload.start());
    }

    /** The offset of the first item that starts with the text, or {@link #ABSENT}. */
    final int find(Bytes text) {
        byte[] array = payload.array();
        int end = payload.end();
        for (int at = first(); at < end; at = next(array, at)) {
            if (PrefixedBytes.matches(array, at, text)) {
                return at;
            }
        }
        return ABSENT;
    }

    /** The offset that lies that many items after another. */
    final int skip(int from, long items) {
        byte[] array = payload.array();
        int at = from;
        for (long skipped = 0; skipped < items; skipped++) {
            at = next(array, at);
        }
        return at;
    }

    /** Makes room for one more item, and returns its offset. */
    final int insertGap(int at, int bytes) {
        int gap = payload.splice(at, at, bytes);
        addToCount(1);
        return gap;
    }

    /** Removes that many items, which lie between the offsets. */
    final void removeItems(int from, int to, int items) {
        payload.splice(from, to, 0);
        addToCount(-items);
    }

    /** Removes the item that starts with the text, and tells whether there was one. */
    final boolean removeItems(Bytes text) {
        int at = find(text);
        if (at != ABSENT) {
            removeItems(at, next(payload.array(), at), 1);
        }
        return at != ABSENT;
    }

    private void addToCount(int change) {
        putInt(payload.array(), payload.start(), count() + change);
    }
}
