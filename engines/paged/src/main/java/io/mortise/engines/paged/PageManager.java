package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.engine.StoreFullException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** Allocates, frees and reclaims the pages and blobs of one store. Thread-safe.
 *
 * <p>Ids only go up, so an id tells whether its record existed at some earlier moment. Freed records go on a stack of
 * garbage, where a whole subtree is one item. Background maintenance deletes them. Each allocation also deletes twice as
 * many records as it allocates, so garbage cannot outgrow the data. */
final class PageManager {

    /** Negative ids are the homes of keys, and 0 is {@link PageSpace#NONE}. */
    private static final long FIRST_ID = 1;

    /** This many records are deleted at once when something is freed. That covers the whole of a small value. */
    private static final int PROMPT_RECORDS = 8;

    final PageSizes sizes;

    final BufferedRecords records;
    final PageCache.StoreView cache;
    final PinnedPages pins = new PinnedPages();

    /**
     * The zeros of long strings that take no record. They count as used, so that {@code maxmemory} admits the same data
     * on every engine: a replica or a move may put the string on an engine that stores its zeros.
     */
    private final AtomicLong impliedZeros = new AtomicLong();

    private final AtomicLong nextId = new AtomicLong(FIRST_ID);
    private final Deque<RecordReference> garbage = new ConcurrentLinkedDeque<>();

    /** The reference count: one for the store itself, and one for each open view. */
    private final AtomicInteger users = new AtomicInteger(1);

    PageManager(PageSizes sizes, BufferedRecords records, PageCache cache) {
        this.sizes = sizes;

        this.records = records;
        this.cache = cache.new StoreView(records);
    }

    long nextId() {
        return nextId.get();
    }

    void resumeAt(long id) {
        nextId.set(id);
    }

    /** The first of that many new ids. */
    long allocate(int count) {
        reclaim(2L * count);
        return nextId.getAndAdd(count);
    }

    RecordReference writeBlob(Bytes bytes) {
        int chunks = sizes.chunks(bytes.length());
        long id = allocate(chunks);
        for (int chunk = 0; chunk < chunks; chunk++) {
            int from = chunk * sizes.pageSize();
            int to = Math.min(from + sizes.pageSize(), bytes.length());
            records.put(id + chunk, bytes.slice(from, to).toArray());
        }
        return RecordReference.blob(id, bytes.length());
    }

    Bytes readBlob(RecordReference blob) {
        int chunks = sizes.chunks(blob.length());
        if (chunks == 1) {
            return Bytes.wrap(records.require(blob.id()));
        }
        ByteBuffer whole = ByteBuffer.allocate(blob.length());
        for (int chunk = 0; chunk < chunks; chunk++) {
            whole.put(records.require(blob.id() + chunk));
        }
        return Bytes.wrap(whole.array());
    }

    /** The bytes of a node and of all the pages and blobs below it. It reads the pages, but not the blobs. */
    long subtreeBytes(BTreeNode node) {
        long[] bytes = {node.length()};
        node.forEachReference((reference, position) -> bytes[0] += reference.kind() == RecordReference.Kind.BLOB
                ? reference.length()
                : subtreeBytes(cache.read(reference.id())));
        return bytes[0];
    }

    long impliedZeros() {
        return impliedZeros.get();
    }

    void addImpliedZeros(long change) {
        if (change != 0) { // Most values have none, and must not contend for the counter.
            impliedZeros.addAndGet(change);
        }
    }

    /** About how many bytes the store takes. The three counters are read one by one while other threads write. */
    long bytesUsed() {
        return Math.max(records.bytesUsed() + cache.growth(), 0) + impliedZeros();
    }

    /** Frees records that nothing reads any more. */
    void free(RecordReference reference) {
        if (reference.kind() == RecordReference.Kind.PAGE) {
            cache.remove(reference.id());
        } else {
            garbage.push(reference);
            reclaim(PROMPT_RECORDS);
        }
    }

    /** Like {@link #free}, but leaves all the work for later. */
    void freeLater(List<RecordReference> references) {
        garbage.addAll(references);
    }

    /** Unregisters a frozen view, and hands on the records that waited for it. */
    void unpin(long space) {
        synchronized (pins) {
            freeLater(pins.unpin(space));
        }
    }

    /** The records that are freed but still stored, including those that wait for a frozen view. No partition is in use. */
    List<RecordReference> allGarbage() {
        synchronized (pins) {
            return Stream.concat(garbage.stream(), pins.deferred().stream()).toList();
        }
    }

    boolean hasGarbage() {
        return !garbage.isEmpty();
    }

    int garbageCount() {
        return garbage.size();
    }

    /** Removes at most that many records of garbage. */
    void reclaim(long limit) {
        for (long removed = 0; removed < limit; removed++) {
            RecordReference next = garbage.poll();
            if (next == null) {
                return;
            }
            removeFirstRecord(next);
        }
    }

    boolean hasRoom(long bytes) {
        return records.backlogBytes() == 0 && records.hasRoom(bytes + Math.max(cache.growth(), 0));
    }

    /** Runs before a change. Opens the record store if needed, and throws if the backlog is over its limit. */
    void checkWritable() {
        if (!records.isOpen()) {
            try {
                records.create();
            } catch (IOException e) {
                throw new CommandException("ERR the storage engine cannot create its files: " + e);
            }
        }
        if (records.isBacklogFull()) {
            throw new StoreFullException();
        }
    }

    /** Keeps the records open, even past the store's closing, until the matching {@link #release()}. */
    void retain() {
        users.incrementAndGet();
    }

    void release() {
        if (users.decrementAndGet() == 0 && records.isOpen()) {
            cache.evictAll(false);
            records.discard();
        }
    }

    private void removeFirstRecord(RecordReference reference) {
        long id = reference.id();
        switch (reference.kind()) {
            case PAGE -> cache.remove(id);
            case SUBTREE -> {
                cache.read(id).forEachReference((owned, position) -> garbage.push(owned));
                cache.remove(id);
            }
            case BLOB -> {
                records.remove(id);
                if (reference.length() > sizes.pageSize()) {
                    garbage.push(RecordReference.blob(id + 1, reference.length() - sizes.pageSize()));
                }
            }
        }
    }
}
