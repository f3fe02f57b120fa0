package io.mortise.streams;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;

/** The consumer that a request names, within its group. */
record RequestConsumer(Call call, Key key, ConsumerGroup group, Bytes name) {
    /** Updates the consumer's seen time, and creates the consumer if necessary. Returns whether it is new. */
    boolean markSeen() {
        StreamConsumer known = group.consumer(name);
        long activeAt = known == null ? StreamConsumer.NEVER_ACTIVE : known.activeAt();
        boolean created = group.putConsumer(new StreamConsumer(name, call.now(), activeAt));
        if (created) {
            call.keyspace().announce(key, EventClass.STREAM, "xgroup-createconsumer");
        }
        return created;
    }

    /** Updates the consumer's active time, after it has received an entry. */
    void markActive() {
        group.putConsumer(new StreamConsumer(name, call.now(), call.now()));
    }

    /** Makes the entry pending for the consumer. */
    void addPending(StreamId id, long deliveredAt, long deliveries) {
        group.putPending(new PendingEntry(id, name, deliveredAt, deliveries));
    }
}
