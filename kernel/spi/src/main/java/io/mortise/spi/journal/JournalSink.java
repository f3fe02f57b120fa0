package io.mortise.spi.journal;

import io.mortise.api.bytes.Bytes;

/** A consumer of the journal. A bundle implements it. If a plug-in's sink throws, the kernel detaches it. */
public interface JournalSink {

    /**
     * Receives the next block of writes. A block is one command, or several between {@code MULTI} and {@code EXEC}, and
     * may start with a {@code SELECT}. Calls never overlap. The write still holds its locks, so copy the bytes and
     * return at once.
     *
     * @param end the journal's position after the block
     */
    void append(Bytes block, long end);

    /**
     * Asks the sink to make the journal durable up to the position, by the sink's own policy. Returns the position up
     * to which it is durable now. Replies that depend on later writes are held until the sink calls
     * {@link Journal#sinkAdvanced()}.
     *
     * <p>An I/O thread calls this once for each turn of its event loop. The sink may do a quick file write here, but no
     * {@code fsync}.
     */
    long requestDurability(long position);

    /**
     * Returns whether the sink cannot make progress for now, for example on a full disk. A reply then waits only for
     * its own client's writes, so reads continue. The sink must call {@link Journal#sinkAdvanced()} when it becomes
     * stalled.
     */
    default boolean isStalled() {
        return false;
    }

    /** Returns whether the kernel should call {@link #relay} on this sink. */
    default boolean wantsRelayed() {
        return false;
    }

    /**
     * Receives requests that change no data and are meant only for replicas, such as {@code PUBLISH}. They arrive in
     * order with the blocks, and do not advance the journal's position.
     */
    default void relay(Bytes requests) {}
}
