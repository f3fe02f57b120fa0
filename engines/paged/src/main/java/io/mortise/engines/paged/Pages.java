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

/**
 * A store's pages and blobs: their ids, their room and their reclaiming. Safe on any thread.
 *
 * <p>Ids only ever go up, so an id tells whether its record was there at some earlier moment. Whatever is freed goes on
 * a stack of garbage, where a whole subtree is one item. Tidying works it off, and so does each allocation, by more
 * than it takes, so that garbage cannot outgrow the data.
 */
final class Pages {

    /** Negative ids are the homes of keys, and 0 is {@link Space#NONE}. */
    private static final long FIRST_ID = 1;

    /** So many records are reclaimed at once when something is freed, which is all of a modest value. */
    private static final int PROMPT_RECORDS = 8;

    final Geometry geometry;

    final Records records;
    final PageCache.Tenant cache;
    final Pins pins = new Pins();

    /**
     * The zeros of long strings that take no record. They count as used, so that {@code maxmemory} admits the same data
     * on every engine: a replica or a move may put it on one that stores them.
     */
    private final AtomicLong impliedZeros = new AtomicLong();

    private final AtomicLong nextId = new AtomicLong(FIRST_ID);
    private final Deque<Reference> garbage = new ConcurrentLinkedDeque<>();

    /** The store itself and its open views. */
    private final AtomicInteger users = new AtomicInteger(1);

    Pages(Geometry geometry, Records records, PageCache cache) {
        this.geometry = geometry;

        this.records = records;
        this.cache = cache.new Tenant(records);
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

    Reference writeBlob(Bytes bytes) {
        int chunks = geometry.chunks(bytes.length());
        long id = allocate(chunks);
        for (int chunk = 0; chunk < chunks; chunk++) {
            int from = chunk * geometry.pageSize();
            int to = Math.min(from + geometry.pageSize(), bytes.length());
            records.put(id + chunk, bytes.slice(from, to).toArray());
        }
        return Reference.blob(id, bytes.length());
    }

    Bytes readBlob(Reference blob) {
        int chunks = geometry.chunks(blob.length());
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
    long subtreeBytes(Node node) {
        long[] bytes = {node.length()};
        node.forEachReference((reference, position) -> bytes[0] += reference.kind() == Reference.Kind.BLOB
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
    void free(Reference reference) {
        if (reference.kind() == Reference.Kind.PAGE) {
            cache.remove(reference.id());
        } else {
            garbage.push(reference);
            reclaim(PROMPT_RECORDS);
        }
    }

    /** Like {@link #free}, but leaves all the work for later. */
    void freeLater(List<Reference> references) {
        garbage.addAll(references);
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
            Reference next = garbage.poll();
            if (next == null) {
                return;
            }
            removeFirstRecord(next);
        }
    }

    boolean hasRoom(long bytes) {
        return records.backlogBytes() == 0 && records.hasRoom(bytes + Math.max(cache.growth(), 0));
    }

    /** Makes sure that the records are open, and refuses a change that has not begun if they can take no more at all. */
    void admit() {
        if (!records.isOpen()) {
            try {
                records.create();
            } catch (IOException e) {
                throw new CommandException("ERR the storage engine cannot create its files: " + e);
            }
        }
        if (records.isExhausted()) {
            throw new StoreFullException();
        }
    }

    /** Keeps the records open, even past the store's closing, until the matching {@link #release()}. */
    void retain() {
        users.incrementAndGet();
    }

    void release() {
        if (users.decrementAndGet() == 0 && records.isOpen()) {
            cache.leave(false);
            records.discard();
        }
    }

    private void removeFirstRecord(Reference reference) {
        long id = reference.id();
        switch (reference.kind()) {
            case PAGE -> cache.remove(id);
            case SUBTREE -> {
                cache.read(id).forEachReference((owned, position) -> garbage.push(owned));
                cache.remove(id);
            }
            case BLOB -> {
                records.remove(id);
                if (reference.length() > geometry.pageSize()) {
                    garbage.push(Reference.blob(id + 1, reference.length() - geometry.pageSize()));
                }
            }
        }
    }
}
