package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.ValueType;
import io.mortise.core.journal.JournalBuffer;
import io.mortise.core.journal.JournalCommand;
import io.mortise.core.memory.JavaHeap;
import io.mortise.core.memory.MemoryMeter;

/** See {@link TrackedValue}. */
final class TrackedString extends TrackedValue<StringValue> implements StringValue {

    private static final Bytes ZERO_BYTE = Bytes.wrap(new byte[1]);

    private final MemoryMeter memory;

    TrackedString(OpenKey key, MemoryMeter memory) {
        super(key, ValueType.STRING);
        this.memory = memory;
    }

    /** An engine that keeps its data in files copies the bytes to the heap, which may be too small for them. */
    @Override
    public Bytes read(int offset, int length) {
        if (length >= JavaHeap.LARGE && !key.database.store().isOnHeap()) {
            return memory.copyToHeap(length, () -> present().read(offset, length));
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
            JournalBuffer record = bytes.isEmpty()
                    ? key.record(JournalCommand.APPEND)
                    : key.record(JournalCommand.SETRANGE).add(offset);
            record.add(bytes);
        }
    }
}
