package io.mortise.core.memory;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.engine.StoreFullException;
import io.mortise.core.journal.JournalBuffer;
import io.mortise.core.store.LockedStore;
import java.util.function.Supplier;

/** One thread's view of memory: it adds up what the thread writes, and tells whether a large change would fit. */
public final class MemoryMeter {

    /** What a stored element takes besides its bytes, generously. */
    private static final int ELEMENT_OVERHEAD = 48;

    /** A write's record is made in the thread's journal buffer, and copied by a sink. */
    private static final int JOURNAL_COPIES = 2;

    /** About what a journal record takes on the heap besides its bytes, once a replay has parsed it. */
    private static final long PARSED_RECORD_OVERHEAD = 256;

    /** Leaves room in one Java array for the largest command that may follow. */
    private static final long MAX_JOURNAL_BLOCK = 1 << 30;

    private final MemoryBudget budget;
    private final JavaHeap heap;
    private final JournalBuffer journal;
    private final boolean refusesNothing;
    private long unchargedBytes;

    /** A meter that {@code refusesNothing} is for writes that have succeeded before, here or on a primary. */
    public MemoryMeter(MemoryBudget budget, JavaHeap heap, JournalBuffer journal, boolean refusesNothing) {
        this.budget = budget;
        this.heap = heap;
        this.journal = journal;
        this.refusesNothing = refusesNothing;
    }

    /** Notes that an element of that many bytes has been written. */
    public void wrote(long bytes) {
        unchargedBytes += bytes + ELEMENT_OVERHEAD;
        if (unchargedBytes > budget.chargeInterval()) {
            budget.charge(unchargedBytes);
            unchargedBytes = 0;
        }
    }

    /** How many copies of a write's bytes are in memory until it is committed, not counting the request. */
    public int copiesOfWrite() {
        return journal.isRecording() ? 1 + JOURNAL_COPIES : 1;
    }

    /** Whether the heap has room for that many bytes in all, among which are that many arrays of that length. */
    public boolean hasRoom(int arrays, long length, long bytes) {
        return bytes < JavaHeap.LARGE
                || refusesNothing
                || (heap.hasRoomForData(bytes) && (arrays == 0 || heap.hasRoomForArrays(arrays, length)));
    }

    /** Like {@link #hasRoom}, but throws an {@code OOM} error in place of returning false. */
    public void requireRoom(int arrays, long length, long bytes) {
        if (!hasRoom(arrays, length, bytes)) {
            throw new CommandException(JavaHeap.FULL);
        }
    }

    /** Refuses a change that has not begun, unless the database's store has room for that many bytes. */
    public void requireRoomIn(int database, LockedStore store, long bytes) {
        if (!refusesNothing && !store.store().hasRoom(bytes)) {
            throw new StoreFullException(database);
        }
    }

    /**
     * Whether a script may go on making changes. The heap needs room to grow the journal's block and to copy it for a
     * sink, and after a restart to parse it.
     *
     * @param pendingBytes what the script's changes take until they are committed
     */
    public boolean hasRoomForMoreChanges(long pendingBytes) {
        long needed = Math.max(JOURNAL_COPIES * pendingBytes, PARSED_RECORD_OVERHEAD * journal.records());
        return refusesNothing || (pendingBytes <= MAX_JOURNAL_BLOCK && heap.hasRoomForBuffer(needed));
    }

    /** Reads that many bytes from an engine off the heap, which copies them. It is refused if they do not fit. */
    public Bytes copyToHeap(long length, Supplier<Bytes> reader) {
        return heap.buffer(length, reader);
    }
}
