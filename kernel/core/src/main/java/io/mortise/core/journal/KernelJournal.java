package io.mortise.core.journal;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.core.bundle.Owner;
import io.mortise.core.bundle.Owners;
import io.mortise.protocol.RespWriter;
import io.mortise.spi.journal.Journal;
import io.mortise.spi.journal.JournalSink;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The journal. Blocks are appended under its monitor, while their writers still hold their keys. */
public final class KernelJournal implements Journal {

    private static final int NO_DATABASE = -1;
    private static final Bytes MULTI = Bytes.of("*1\r\n$5\r\nMULTI\r\n");
    private static final Bytes EXEC = Bytes.of("*1\r\n$4\r\nEXEC\r\n");

    private final List<Runnable> advanceListeners = new CopyOnWriteArrayList<>();
    private final Owners owners;
    private volatile JournalSink[] sinks = {};
    private volatile long position;
    private volatile RevokedRange revoked = new RevokedRange(0, 0, false);
    private volatile @Nullable BooleanSupplier lease;
    private volatile boolean diverged;
    private int selected = NO_DATABASE;

    public KernelJournal(Owners owners) {
        this.owners = owners;
    }

    /** Whether anybody reads the journal. It does not change while a write runs. */
    public boolean isActive() {
        return sinks.length > 0;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public synchronized Subscription attach(JournalSink sink) {
        Owner owner = owners.caller();
        JournalSink attached = owner.isPlugin() ? new PluginSink(sink, this::detach) : sink;
        sinks = Stream.concat(Arrays.stream(sinks), Stream.of(attached)).toArray(JournalSink[]::new);
        resetSelectedDatabase();
        return owner.own(() -> detach(attached));
    }

    @Override
    public synchronized void resetSelectedDatabase() {
        selected = NO_DATABASE;
    }

    @Override
    public void sinkAdvanced() {
        advanceListeners.forEach(Runnable::run);
    }

    /** Has the action run, on any thread, whenever more of the journal may have become safe. */
    public void onAdvance(Runnable action) {
        advanceListeners.add(action);
    }

    @Override
    public long requestDurability(long wanted) {
        long safe = wanted;
        for (JournalSink sink : sinks) {
            safe = Math.min(safe, sink.requestDurability(wanted));
        }
        return safe;
    }

    /** Like {@link #requestDurability}, without the sinks that are stalled. */
    public long secureWhereNotStalled(long wanted) {
        long safe = wanted;
        for (JournalSink sink : sinks) {
            safe = sink.isStalled() ? safe : Math.min(safe, sink.requestDurability(wanted));
        }
        return safe;
    }

    @Override
    public boolean isStalled() {
        for (JournalSink sink : sinks) {
            if (sink.isStalled()) {
                return true;
            }
        }
        return false;
    }

    @Override
    public Subscription requireLease(BooleanSupplier isHeld) {
        lease = isHeld;
        return owners.caller().own(() -> {
            lease = null;
            sinkAdvanced();
        });
    }

    /** Whether replies may show data now. That is always so unless a lease is required. */
    public boolean holdsLease() {
        BooleanSupplier required = lease;
        return required == null || required.getAsBoolean();
    }

    @Override
    public void dropRepliesAfter(long safe) {
        revoked = new RevokedRange(safe, position, !holdsLease());
        sinkAdvanced();
    }

    /** Whether a write was given up half done, so that the data differs from the journal and must not leave the server. */
    public boolean hasDiverged() {
        return diverged;
    }

    public void markDiverged() {
        diverged = true;
    }

    /** The writes that {@link #dropRepliesAfter} has last revoked. No client may be told of them. */
    public RevokedRange revoked() {
        return revoked;
    }

    boolean wantsRelayed() {
        for (JournalSink sink : sinks) {
            if (sink.wantsRelayed()) {
                return true;
            }
        }
        return false;
    }

    synchronized void relay(Bytes requests) {
        for (JournalSink sink : sinks) {
            sink.relay(requests);
        }
    }

    /** Appends a block that expects one database to be selected and leaves another so, and returns its end. */
    synchronized long append(RespWriter block, int firstDatabase, int lastDatabase, boolean isTransaction) {
        if (selected != firstDatabase) {
            block.prepend(select(firstDatabase));
        }
        if (isTransaction) {
            block.prepend(MULTI);
            block.raw(EXEC);
        }
        selected = lastDatabase;
        long end = position + block.size();
        for (JournalSink sink : sinks) {
            sink.append(block.written(), end);
        }
        position = end;
        return end;
    }

    static Bytes select(int database) {
        return Bytes.of("*2\r\n$6\r\nSELECT\r\n$" + Numbers.digitCount(database) + "\r\n" + database + "\r\n");
    }

    private synchronized void detach(JournalSink sink) {
        sinks = Arrays.stream(sinks).filter(other -> !other.equals(sink)).toArray(JournalSink[]::new);
        sinkAdvanced();
    }

    /**
     * The stretch of the journal after one position and up to another.
     *
     * @param leaseLost whether the lease had run out too, so that even a read of older writes may be stale
     */
    public record RevokedRange(long after, long upTo, boolean leaseLost) {
        public boolean includes(long position) {
            return position > after && position <= upTo;
        }
    }
}
