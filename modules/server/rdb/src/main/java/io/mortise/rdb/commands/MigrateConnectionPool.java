package io.mortise.rdb.commands;

import io.mortise.api.bytes.Bytes;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The idle connections of {@code MIGRATE}. Resharding sends a few keys at a time, and a connection for each call would
 * soon use up the local ports. A connection that is in use is not in the pool, so calls on several threads never share
 * it.
 */
final class MigrateConnectionPool implements AutoCloseable {
    private static final int MAX_IDLE = 64;
    private static final long IDLE_SECONDS = 10;

    private final Map<List<Bytes>, Idle> idle = new HashMap<>();
    private boolean sweepPlanned;

    /**
     * Takes out the connection, if there is one. The other end may have closed it.
     *
     * @param route the address, whether it is encrypted, and the login, so that no call uses another call's login
     */
    synchronized @Nullable MigrateConnection take(List<Bytes> route) {
        Idle kept = idle.remove(route);
        return kept == null ? null : kept.target;
    }

    /** Keeps a connection on which every request has been answered. */
    synchronized void keep(List<Bytes> route, MigrateConnection target) {
        if (idle.size() >= MAX_IDLE || idle.containsKey(route)) {
            target.close();
        } else {
            idle.put(route.stream().map(Bytes::copy).toList(), new Idle(target, System.nanoTime()));
            planSweep();
        }
    }

    synchronized int size() {
        return idle.size();
    }

    @Override
    public synchronized void close() {
        idle.values().forEach(kept -> kept.target.close());
        idle.clear();
    }

    private void planSweep() {
        if (!sweepPlanned && !idle.isEmpty()) {
            sweepPlanned = true;
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS, Runnable::run)
                    .execute(this::sweep);
        }
    }

    private synchronized void sweep() {
        sweepPlanned = false;
        long cutoff = System.nanoTime() - TimeUnit.SECONDS.toNanos(IDLE_SECONDS);
        List<Idle> stale =
                idle.values().stream().filter(kept -> kept.since - cutoff < 0).toList();
        idle.values().removeAll(stale);
        planSweep();
        stale.forEach(kept -> kept.target.close());
    }

    private record Idle(MigrateConnection target, long since) {}
}
