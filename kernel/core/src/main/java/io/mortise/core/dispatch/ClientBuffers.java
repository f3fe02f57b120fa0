package io.mortise.core.dispatch;

import io.mortise.core.keyspace.Statistics.Counter;
import io.mortise.core.keyspace.Step;
import io.mortise.core.memory.Heap;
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
 * Keeps what all clients together have waiting within three eighths of the heap's size, and within the operator's
 * quota, by closing those that have most.
 * Only growth is reported. Each time enough has added up, every client is weighed, so no count can drift.
 */
final class ClientBuffers {

    private static final Logger LOG = LoggerFactory.getLogger(ClientBuffers.class);

    /** The part of the limit that may go unweighed. */
    private static final int UNWEIGHED_SHARE = 32;

    /** The part of the limit that may be on a heap which has no room. */
    private static final int CROWDED_SHARE = 6;

    private static final long NO_QUOTA = Long.MAX_VALUE;

    private final SessionRegistry sessions;
    private final Heap heap;
    private final long limit = Runtime.getRuntime().maxMemory() / 8 * 3;
    private final AtomicLong unweighed = new AtomicLong();

    /** Sessions that have ended, and whose last replies have not been read yet. */
    private final Set<ClientSession> lingering = ConcurrentHashMap.newKeySet();

    private volatile long quota = NO_QUOTA;

    ClientBuffers(SessionRegistry sessions, Heap heap) {
        this.sessions = sessions;
        this.heap = heap;
    }

    long total() {
        return clients().mapToLong(ClientBuffers::allBytes).sum();
    }

    /** Goes on weighing a session that has ended, for as long as it has output waiting. */
    void ended(ClientSession session) {
        if (allBytes(session) > 0) {
            lingering.add(session);
        }
    }

    /** Takes the bytes that clients which are not exempt may hold, or 0 for any number. */
    void setQuota(long bytes) {
        quota = bytes == 0 ? NO_QUOTA : bytes;
    }

    /** Is called now and then, so that a quota that has been lowered holds even if nothing grows. */
    void patrol(Step step) {
        lingering.removeIf(session -> allBytes(session) == 0);
        enforceQuota(step);
    }

    /** Notes that some client has that much more waiting. The step is the calling thread's. */
    void grew(Step step, long bytes) {
        long threshold = Math.min(limit, quota) / UNWEIGHED_SHARE;
        if (unweighed.addAndGet(bytes) > threshold && unweighed.getAndSet(0) > threshold) {
            enforceQuota(step);
            shed(step, ClientBuffers::allBytes, limit);
            if (!heap.hasRoomForBuffer(0)) {
                shed(step, ClientSession::heapBytes, limit / CROWDED_SHARE);
            }
        }
    }

    private void enforceQuota(Step step) {
        long allowed = quota;
        if (allowed != NO_QUOTA) {
            shed(step, session -> isExempt(session) ? 0 : allBytes(session), allowed);
        }
    }

    private static boolean isExempt(ClientSession session) {
        return session.hasFlag('e') || session.hasFlag('S') || session.hasFlag('M');
    }

    private void shed(Step step, ToLongFunction<ClientSession> scale, long allowed) {
        long excess = clients().mapToLong(scale).sum() - allowed;
        if (excess <= 0) {
            return;
        }
        Iterator<Load> largestFirst = clients()
                .map(session -> new Load(session, session.hasFlag('e'), scale.applyAsLong(session)))
                .filter(load -> load.bytes > 0)
                .sorted(Comparator.comparing(Load::spared).thenComparingLong(load -> -load.bytes))
                .iterator();
        while (excess > 0 && largestFirst.hasNext()) {
            Load load = largestFirst.next();
            LOG.warn(
                    "Closing client {}: clients hold too much memory, {} bytes of it",
                    load.session.remoteAddress(),
                    load.bytes);
            step.count(Counter.EVICTED_CLIENTS);
            load.session.abort();
            lingering.remove(load.session);
            excess -= load.bytes;
        }
    }

    private Stream<ClientSession> clients() {
        return Stream.concat(sessions.connected().stream(), lingering.stream());
    }

    private static long allBytes(ClientSession session) {
        return session.heapBytes() + session.pendingOutput();
    }

    /** A client as it was weighed. One that has said {@code CLIENT NO-EVICT} is spared as long as there are others. */
    private record Load(ClientSession session, boolean spared, long bytes) {}
}
