package io.mortise.core.journal;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.protocol.RespWriter;
import org.jspecify.annotations.Nullable;

/** The records of one thread's atomic unit, which {@link #commit()} appends to the journal as one block. */
public final class JournalBuffer {

    /** What {@link #commit()} returns for records that will never be journalled. */
    public static final long LOST = -1;

    /** Keeps a merged record well within what any reader takes as one command. */
    private static final int MAX_MERGED_ARGUMENTS = 1024;

    private final KernelJournal journal;
    private final boolean muted;
    private final RespWriter block = new RespWriter(RespWriter.NO_LIMIT);
    private int records;
    private int firstDatabase;
    private int lastDatabase;

    private int recordStart;
    private int recordArguments;
    private @Nullable JournalCommand mergeCommand;
    private @Nullable Bytes mergeKey;
    private @Nullable RespWriter relayed;

    /** A muted buffer never records. */
    public JournalBuffer(KernelJournal journal, boolean muted) {
        this.journal = journal;
        this.muted = muted;
    }

    /** Whether records are wanted. If not, callers skip making them. */
    public boolean isRecording() {
        return journal.isActive() && !muted;
    }

    /** See {@link KernelJournal#hasDiverged()}. */
    public boolean hasDiverged() {
        return journal.hasDiverged();
    }

    /** The bytes that wait for {@link #commit()}. */
    public long size() {
        return (long) block.size() + (relayed == null ? 0 : relayed.size());
    }

    /** The number of records that wait for {@link #commit()}. */
    public int records() {
        return records;
    }

    /** Begins a record, to which arguments are then added. */
    public JournalBuffer record(int database, JournalCommand command) {
        begin(database);
        return add(command.bytes);
    }

    /** Begins a record of a variadic command on the key, or goes on with the last one if that is the same. */
    public JournalBuffer merge(int database, JournalCommand command, Bytes key) {
        if (command != mergeCommand
                || database != lastDatabase
                || !key.equals(mergeKey)
                || recordArguments > MAX_MERGED_ARGUMENTS) {
            record(database, command).add(key);
            mergeCommand = command;
            mergeKey = key;
        }
        return this;
    }

    /** Records a request as it is. */
    public void request(int database, Arguments request) {
        begin(database);
        for (int position = 0; position < request.count(); position++) {
            add(request.bytes(position));
        }
    }

    /** Keeps a request for the sinks that want it relayed. */
    public void relay(Arguments request) {
        if (!muted && journal.wantsRelayed()) {
            RespWriter writer = relayed != null ? relayed : new RespWriter(RespWriter.NO_LIMIT);
            relayed = writer;
            writer.array(request.count());
            for (int position = 0; position < request.count(); position++) {
                writer.bulk(request.bytes(position));
            }
        }
    }

    public JournalBuffer add(Bytes argument) {
        block.bulk(argument);
        recordArguments++;
        return this;
    }

    public JournalBuffer add(String token) {
        return add(Bytes.of(token));
    }

    public JournalBuffer add(long number) {
        return add(Bytes.of(number));
    }

    /** Appends the records, and returns the journal's position after them, 0 if there are none, or {@link #LOST}. */
    public long commit() {
        if (records == 0 && relayed == null) {
            return 0;
        }
        if (journal.hasDiverged()) {
            return drop();
        }
        long end = records == 0 ? 0 : appendBlock();
        if (relayed != null) {
            journal.relay(relayed.written());
            relayed = null;
        }
        return end;
    }

    private long drop() {
        long result = records > 0 ? LOST : 0;
        records = 0;
        mergeCommand = null;
        relayed = null;
        block.clear();
        return result;
    }

    private long appendBlock() {
        try {
            endRecord();
            return journal.append(block, firstDatabase, lastDatabase, records > 1);
        } finally {
            records = 0;
            block.clear();
        }
    }

    private void begin(int database) {
        if (records == 0) {
            firstDatabase = database;
        } else {
            endRecord();
            if (database != lastDatabase) {
                block.raw(KernelJournal.select(database));
            }
        }
        records++;
        lastDatabase = database;
        recordStart = block.begin();
        recordArguments = 0;
    }

    private void endRecord() {
        block.endArray(recordStart, recordArguments);
        mergeCommand = null;
        mergeKey = null;
    }
}
