package io.mortise.streams;

import io.mortise.api.command.Reply;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;

/** One stream of a read, with the position that it is read from. */
interface Source {
    /** Tells whether the stream has a place in the reply. */
    boolean poll();

    /** Writes the array of entries. */
    void deliver(Reply reply);

    /** Makes the request mean the same when it is run again after a wait. */
    default void prepareToWait() {}

    static boolean hasEntryAfter(StreamValue stream, StreamId id) {
        return stream.lastId().isAfter(id) && stream.visit(id.next(), StreamId.MAX, false, 1, (next, fields) -> {}) > 0;
    }
}
