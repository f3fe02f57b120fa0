package io.mortise.replication;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The most recent part of the replication stream, shared by all replicas. It holds the configured size, plus whatever
 * the slowest reader has not sent yet.
 *
 * <p>The byte at an offset is in chunk number {@code offset / CHUNK}. Free chunks are reused, so a steady stream makes
 * no garbage. A reader pins the piece that it was last given, because it may still be copying that piece.
 */
final class ReplicationBacklog {

    private static final int CHUNK = 64 << 10;
    private static final int MAX_SPARES = 32;

    private final LongSupplier size;
    private final Map<Long, byte[]> chunks = new HashMap<>();
    private final Deque<byte[]> spares = new ArrayDeque<>();
    private final List<Reader> readers = new ArrayList<>();
    private byte[] last = new byte[CHUNK];
    private long start;
    private long end;

    ReplicationBacklog(long offset, LongSupplier size) {
        this.size = size;
        this.start = offset;
        this.end = offset;
        chunks.put(offset / CHUNK, last);
    }

    /** The offsets that are kept now. Both are read in one step, because a write on another thread moves both. */
    synchronized Range range() {
        return new Range(start, end);
    }

    /** The offset after the last byte. */
    synchronized long end() {
        return end;
    }

    synchronized void append(Bytes bytes) {
        for (int copied = 0; copied < bytes.length(); ) {
            int at = (int) (end % CHUNK);
            int length = Math.min(CHUNK - at, bytes.length() - copied);
            System.arraycopy(bytes.array(), bytes.offset() + copied, last, at, length);
            copied += length;
            end += length;
            if (at + length == CHUNK) {
                trim();
                last = spares.isEmpty() ? new byte[CHUNK] : spares.pop();
                chunks.put(end / CHUNK, last);
            }
        }
    }

    /** A reader that starts at the offset, or null if the offset is not in the backlog. */
    synchronized @Nullable Reader readFrom(long offset) {
        if (offset < start || offset > end) {
            return null;
        }
        Reader reader = new Reader(offset);
        readers.add(reader);
        return reader;
    }

    synchronized void trim() {
        long needed = end - size.getAsLong();
        for (Reader reader : readers) {
            needed = Math.min(needed, reader.pinned);
        }
        for (long first = start / CHUNK; (first + 1) * CHUNK <= needed; first++) {
            byte[] free = requireNonNull(chunks.remove(first));
            if (spares.size() < MAX_SPARES) {
                spares.push(free);
            }
            start = (first + 1) * CHUNK;
        }
    }

    /**
     * @param start the offset before the first byte
     * @param end the offset after the last byte
     */
    record Range(long start, long end) {

        long length() {
            return end - start;
        }
    }

    /** One replica's position in the backlog. */
    final class Reader {

        private long pinned;
        private long offset;

        private Reader(long offset) {
            this.pinned = offset;
            this.offset = offset;
        }

        /** The next bytes, if any, as a view that is good until the next call or {@link #close()}. */
        Bytes next() {
            synchronized (ReplicationBacklog.this) {
                int at = (int) (offset % CHUNK);
                int length = (int) Math.min(CHUNK - at, end - offset);
                pinned = offset;
                offset += length;
                return Bytes.wrap(requireNonNull(chunks.get(pinned / CHUNK)), at, length);
            }
        }

        long unread() {
            synchronized (ReplicationBacklog.this) {
                return end - offset;
            }
        }

        void close() {
            synchronized (ReplicationBacklog.this) {
                readers.remove(this);
                trim();
            }
        }
    }
}
