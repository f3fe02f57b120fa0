package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.ValueType;
import io.mortise.core.journal.Effects;
import io.mortise.core.journal.Verb;
import io.mortise.core.memory.Heap;

/** See {@link Tracked}. */
final class TrackedString extends Tracked<StringValue> implements StringValue {

    private static final Bytes ZERO_BYTE = Bytes.wrap(new byte[1]);

    private final Heap heap;

    TrackedString(OpenKey key, Heap heap) {
        super(key, ValueType.STRING);
        this.heap = heap;
    }

    /** An engine that keeps its data in files copies the bytes to the heap, which may be too small for them. */
    @Override
    public Bytes read(int offset, int length) {
        if (length >= Heap.LARGE && key.database.contents().engine.isPersistent()) {
            return heap.buffer(length, () -> present().read(offset, length));
        }
        return length == 0 ? Bytes.EMPTY : present().read(offset, length);
    }

    @Override
    public void write(int offset, Bytes bytes) {
        if (bytes.isEmpty() && offset > size()) {
            write(offset - 1, ZERO_BYTE); // SETRANGE of no bytes does not grow a string.
            return;
        }
        long end = (long) offset + bytes.length();
        long added = Math.max(0, end - size());
        if (added > 0) {
            key.requireRoomForString(end, added);
        }
        writable().write(offset, bytes);
        key.grew(added);
        if (key.changed()) {
            Effects record = bytes.isEmpty()
                    ? key.record(Verb.APPEND)
                    : key.record(Verb.SETRANGE).add(offset);
            record.add(bytes);
        }
    }
}
