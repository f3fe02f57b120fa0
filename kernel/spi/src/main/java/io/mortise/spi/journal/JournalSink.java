package io.mortise.spi.journal;

import io.mortise.api.bytes.Bytes;

/** A reader of the journal. A plug-in's sink that throws is detached. */
public interface JournalSink {

    /**
     * Takes the next whole block: one command, or several between {@code MULTI} and {@code EXEC}, perhaps with a
     * {@code SELECT} first. Calls come one at a time, while the write still holds its locks, so copy the bytes and return.
     *
     * @param end the journal's position after the block
     */
    void append(Bytes block, long end);

    /**
     * Asks for the journal to be made safe up to the position, and returns how far it is safe now. Replies that saw
     * more wait until the sink calls {@link Journal#sinkAdvanced()}. Each I/O thread asks once for all that it ran in one
     * turn of its loop, so a quick write may be done here, but not a sync.
     */
    long requestDurability(long position);

    /**
     * Whether the sink cannot secure anything for now, as on a full disk. Replies then wait on it only for their own
     * session's writes, so that reads go on. The sink calls {@link Journal#sinkAdvanced()} when this turns true.
     */
    default boolean isStalled() {
        return false;
    }

    /** Whether the sink wants {@linkplain #relay relayed} requests too. */
    default boolean wantsRelayed() {
        return false;
    }

    /**
     * Takes requests that change no data and are only for replicas, such as {@code PUBLISH}. They come in order with
     * the blocks, and do not count in the journal's position.
     */
    default void relay(Bytes requests) {}
}
