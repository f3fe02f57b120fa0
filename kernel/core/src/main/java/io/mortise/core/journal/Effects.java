package io.mortise.core.journal;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.core.wire.RespWriter;
import org.jspecify.annotations.Nullable;

/** The records of one thread's atomic step, which {@link #commit()} appends to the journal as one block. */
public final class Effects {

    /** Keeps a merged record well within what any reader takes as one command. */
    private static final int MAX_MERGED_WORDS = 1024;

    private final KernelJournal journal;
    private final boolean muted;
    private final RespWriter block = new RespWriter(RespWriter.NO_LIMIT);
    private int records;
    private int firstDatabase;
    private int lastDatabase;

    private int recordStart;
    private int recordWords;
    private @Nullable Verb mergeVerb;
    private @Nullable Bytes mergeKey;
    private @Nullable RespWriter relayed;

    /** Muted effects are never wanted. */
    public Effects(KernelJournal journal, boolean muted) {
        this.journal = journal;
        this.muted = muted;
    }

    /** Whether records are wanted. If not, callers skip making them. */
    public boolean areWanted() {
        return journal.isActive() && !muted;
    }

    /** The bytes that wait for {@link #commit()}. */
    public long size() {
        return (long) block.size() + (relayed == null ? 0 : relayed.size());
    }

    /** The number of records that wait for {@link #commit()}. */
    public int records() {
        return records;
    }

    /** Begins a record, to which words are then added. */
    public Effects record(int database, Verb verb) {
        begin(database);
        return add(verb.word);
    }

    /** Begins a record of a variadic command on the key, or goes on with the last one if that is the same. */
    public Effects merge(int database, Verb verb, Bytes key) {
        if (verb != mergeVerb || database != lastDatabase || !key.equals(mergeKey) || recordWords > MAX_MERGED_WORDS) {
            record(database, verb).add(key);
            mergeVerb = verb;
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

    public Effects add(Bytes word) {
        block.bulk(word);
        recordWords++;
        return this;
    }

    public Effects add(String token) {
        return add(Bytes.of(token));
    }

    public Effects add(long number) {
        return add(Bytes.of(number));
    }

    /** Forgets the records, and tells whether there were any. */
    public boolean drop() {
        boolean any = records > 0;
        records = 0;
        mergeVerb = null;
        block.clear();
        return any;
    }

    /** Appends the records and returns the journal's position after them, or returns 0 if there are none. */
    public long commit() {
        long end = records == 0 ? 0 : appendBlock();
        if (relayed != null) {
            journal.relay(relayed.written());
            relayed = null;
        }
        return end;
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
        recordWords = 0;
    }

    private void endRecord() {
        block.endArray(recordStart, recordWords);
        mergeVerb = null;
        mergeKey = null;
    }
}
