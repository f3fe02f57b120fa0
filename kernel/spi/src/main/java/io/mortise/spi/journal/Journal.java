package io.mortise.spi.journal;

import io.mortise.api.Subscription;
import io.mortise.api.command.Scope;
import java.util.function.BooleanSupplier;

/** Passes every write to the sinks, and holds each reply back until the sinks have made its writes durable. */
public interface Journal {

    /** The number of bytes appended so far. */
    long position();

    /**
     * Passes all later writes to the sink, starting with a {@code SELECT}. To start at a known state of the data, call
     * this while no write runs: under {@link Scope#SERVER}, or while the server starts.
     */
    Subscription attach(JournalSink sink);

    /** Makes the next block start with a {@code SELECT}, for a sink that begins a new file. No write may be running. */
    void resetSelectedDatabase();

    /** Tells the kernel that a sink's durable position has advanced, so that held replies can be sent. */
    void sinkAdvanced();

    /** Calls {@link JournalSink#requestDurability} on every sink, and returns the lowest result. */
    long requestDurability(long position);

    /** Whether any sink is {@linkplain JournalSink#isStalled stalled}. */
    boolean isStalled();

    /**
     * Holds back every reply that could show data while the lease is not held, until the subscription is closed. The
     * lease is tested once for each turn of a connection, after its commands have run. Call {@link #sinkAdvanced} when
     * the lease is held again. Only one lease can be required at a time.
     */
    Subscription requireLease(BooleanSupplier isHeld);

    /**
     * Closes each connection whose unsent replies depend on writes after the position, and drops those replies. If the
     * {@linkplain #requireLease lease} is not held, the replies that wait for it are dropped too. A sink that cannot make
     * those writes durable calls this before it stops holding the replies back. No write may be running.
     */
    void dropRepliesAfter(long position);
}
