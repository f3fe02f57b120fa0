package io.mortise.streams;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Reply;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.List;

/** Writes entries into replies. */
final class EntryReplies {
    private EntryReplies() {}

    /** An array of at most {@code limit} entries of a range. */
    static void range(Reply reply, StreamValue stream, StreamId low, StreamId high, boolean descending, long limit) {
        int begun = reply.begin();
        reply.endArray(begun, stream.visit(low, high, descending, limit, (id, fields) -> write(reply, id, fields)));
    }

    /** Writes the entry with that ID, if it exists. Returns whether it does. */
    static boolean one(Reply reply, StreamValue stream, StreamId wanted) {
        return stream.visit(wanted, wanted, false, 1, (id, fields) -> write(reply, id, fields)) > 0;
    }

    static void write(Reply reply, StreamId id, List<Bytes> fields) {
        reply.array(2);
        idAndFields(reply, id, fields);
    }

    /** Writes an entry for {@code XREADGROUP CLAIM}, with its idle time and its earlier deliveries. */
    static void write(Reply reply, StreamId id, List<Bytes> fields, long idleMillis, long deliveries) {
        reply.array(4);
        idAndFields(reply, id, fields);
        reply.integer(idleMillis);
        reply.integer(deliveries);
    }

    private static void idAndFields(Reply reply, StreamId id, List<Bytes> fields) {
        reply.bulk(id.toBytes());
        reply.array(fields.size());
        for (int index = 0; index < fields.size(); index++) {
            reply.bulk(fields.get(index));
        }
    }
}
