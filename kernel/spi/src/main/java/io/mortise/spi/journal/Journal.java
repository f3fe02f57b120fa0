package io.mortise.spi.journal;

import io.mortise.api.Subscription;
import io.mortise.api.command.Scope;

/** Carries the effect of every write to the sinks, and holds replies back until the sinks have made it safe. */
public interface Journal {

    /** The number of bytes appended so far. */
    long position();

    /**
     * Feeds the sink every later write, starting with a {@code SELECT}. To line up with the data, call it while no
     * write runs: under {@link Scope#SERVER}, or while the server starts.
     */
    Subscription attach(JournalSink sink);

    /** Has the next block start with a {@code SELECT}, for a sink that begins a new file. No write may be running. */
    void resetSelectedDatabase();

    /** Tells the kernel that a sink's {@linkplain JournalSink#requestDurability safe position} has moved on. */
    void sinkAdvanced();

    /** Asks every sink to {@linkplain JournalSink#requestDurability secure} the position, and returns how far all of them have. */
    long requestDurability(long position);

    /** Whether any sink is {@linkplain JournalSink#isStalled stalled}. */
    boolean isStalled();

    /**
     * Gives up on what has been appended after the position: a connection whose unsent replies could tell of it is
     * closed without them. Call it before the sink that holds them lets go. No write may be running.
     */
    void dropRepliesAfter(long position);
}
