package io.mortise.streams;

import io.mortise.api.command.Reply;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;

/** Reads one of the streams that {@code XREAD} or {@code XREADGROUP} names. */
interface StreamCursor {
    /** Returns whether this stream appears in the reply. */
    boolean hasReply();

    /** Writes the array of entries. */
    void deliver(Reply reply);

    /**
     * Replaces a relative ID such as {@code $} with an absolute one, so that the request means the same after blocking.
     */
    default void prepareToWait() {}

    /** When this stream may have a reply although nobody writes to it, or {@link Long#MAX_VALUE}. */
    default long readyAt() {
        return Long.MAX_VALUE;
    }

    static boolean hasEntryAfter(StreamValue stream, StreamId id) {
        return stream.lastId().isAfter(id) && stream.visit(id.next(), StreamId.MAX, false, 1, (next, fields) -> {}) > 0;
    }
}
