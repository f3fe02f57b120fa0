package io.mortise.streams;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;

/** The consumer on whose behalf a command runs. */
record Member(Call call, Key key, ConsumerGroup group, Bytes name) {
    /** Notes that the consumer was seen, first creating it if need be, and tells whether it is new. */
    boolean attend() {
        StreamConsumer known = group.consumer(name);
        long activeAt = known == null ? StreamConsumer.NEVER_ACTIVE : known.activeAt();
        boolean created = group.putConsumer(new StreamConsumer(name, call.now(), activeAt));
        if (created) {
            call.keyspace().announce(key, EventClass.STREAM, "xgroup-createconsumer");
        }
        return created;
    }

    /** Notes that the consumer got an entry. */
    void noteActivity() {
        group.putConsumer(new StreamConsumer(name, call.now(), call.now()));
    }

    /** Makes the entry pending for the consumer. */
    void take(StreamId id, long deliveredAt, long deliveries) {
        group.putPending(new PendingEntry(id, name, deliveredAt, deliveries));
    }
}
