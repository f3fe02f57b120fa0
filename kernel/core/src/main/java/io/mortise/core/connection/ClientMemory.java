package io.mortise.core.connection;

import io.mortise.core.memory.JavaHeap;
import io.mortise.core.session.ClientSession;
import io.mortise.core.session.SessionRegistry;
import io.mortise.core.statistics.ThreadCounters;
import io.mortise.spi.session.ClientRole;
import io.mortise.spi.statistics.Counter;
import java.util.Comparator;
import java.util.Iterator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps what all clients together have waiting within three eighths of the heap's size, and within {@code
 * maxmemory-clients}, by closing the clients that hold most. Safe on any thread.
 *
 * <p>Only growth is reported. Each time enough growth has added up, every client is measured, so no count can drift.
 */
public final class ClientMemory {

    private static final Logger LOG = LoggerFactory.getLogger(ClientMemory.class);

    /** The part of the limit that may go unmeasured. */
    private static final int UNMEASURED_SHARE = 32;

    /** The part of the limit that clients may have on a heap that is full. */
    private static final int FULL_HEAP_SHARE = 6;

    private static final long NO_QUOTA = Long.MAX_VALUE;

    private final SessionRegistry sessions;
    private final JavaHeap heap;
    private final long limit = Runtime.getRuntime().maxMemory() / 8 * 3;
    private final AtomicLong unmeasured = new AtomicLong();

    /** Sessions that have ended, and whose last replies have not been read yet. */
    private final Set<ClientSession> lingering = ConcurrentHashMap.newKeySet();

    private volatile long quota = NO_QUOTA;

    public ClientMemory(SessionRegistry sessions, JavaHeap heap) {
        this.sessions = sessions;
        this.heap = heap;
    }

    /** About how many bytes of requests and replies are kept for clients. */
    public long total() {
        return clients().mapToLong(ClientMemory::allBytes).sum();
    }

    /** Takes the bytes that evictable clients may hold together, or 0 for any number. */
    public void setQuota(long bytes) {
        quota = bytes == 0 ? NO_QUOTA : bytes;
    }

    /** Goes on measuring a session that has ended, for as long as it has output waiting. */
    void ended(ClientSession session) {
        if (allBytes(session) > 0) {
            lingering.add(session);
        }
    }

    /** Is called now and then, so that a quota that has been lowered holds even if nothing grows. */
    void check(ThreadCounters counters) {
        lingering.removeIf(session -> allBytes(session) == 0);
        enforceQuota(counters);
    }

    /** Notes that some client has that much more waiting. The counters are the calling thread's. */
    void grew(long bytes, ThreadCounters counters) {
        long threshold = Math.min(limit, quota) / UNMEASURED_SHARE;
        if (unmeasured.addAndGet(bytes) > threshold && unmeasured.getAndSet(0) > threshold) {
            enforceQuota(counters);
            evictLargest(ClientMemory::allBytes, limit, counters);
            if (!heap.hasRoomForBuffer(0)) {
                evictLargest(ClientMemory::heapBytes, limit / FULL_HEAP_SHARE, counters);
            }
        }
    }

    private void enforceQuota(ThreadCounters counters) {
        long allowed = quota;
        if (allowed != NO_QUOTA) {
            evictLargest(session -> isExempt(session) ? 0 : allBytes(session), allowed, counters);
        }
    }

    private void evictLargest(ToLongFunction<ClientSession> measure, long allowed, ThreadCounters counters) {
        long excess = clients().mapToLong(measure).sum() - allowed;
        if (excess <= 0) {
            return;
        }
        Iterator<Usage> largestFirst = clients()
                .map(session -> new Usage(session, !session.isEvictable(), measure.applyAsLong(session)))
                .filter(usage -> usage.bytes > 0)
                .sorted(Comparator.comparing(Usage::spared).thenComparingLong(usage -> -usage.bytes))
                .iterator();
        while (excess > 0 && largestFirst.hasNext()) {
            Usage usage = largestFirst.next();
            LOG.warn(
                    "Closing client {}: clients hold too much memory, {} bytes of it",
                    usage.session.remoteAddress(),
                    usage.bytes);
            counters.increment(Counter.EVICTED_CLIENTS);
            usage.session.abort();
            lingering.remove(usage.session);
            excess -= usage.bytes;
        }
    }

    private Stream<ClientSession> clients() {
        return Stream.concat(sessions.connected().stream(), lingering.stream());
    }

    private static boolean isExempt(ClientSession session) {
        return !session.isEvictable() || session.role() == ClientRole.REPLICA || session.role() == ClientRole.PRIMARY;
    }

    private static long heapBytes(ClientSession session) {
        return session.inputBytes() + session.heldBytes();
    }

    private static long allBytes(ClientSession session) {
        return heapBytes(session) + session.pendingOutput();
    }

    /** A client as it was measured. One that has said {@code CLIENT NO-EVICT} is spared as long as there are others. */
    private record Usage(ClientSession session, boolean spared, long bytes) {}
}
