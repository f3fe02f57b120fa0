package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.StreamId;
import java.io.IOException;

/**
 * Reads what a stream remembers of its idempotent producers, and keeps none of it.
 *
 * <pre>
 * duration max-size  count (producer count (message id)...)...  added duplicates
 * </pre>
 */
final class ProducersReader {
    private static final long MAX_DURATION_SECONDS = 86_400;
    private static final long MAX_SIZE = 10_000;

    private final RdbInput input;
    private final long durationSeconds;
    private final long maxSize;
    private long producersLeft;
    private long messagesLeft;
    private Bytes producer = Bytes.EMPTY;

    ProducersReader(RdbInput input, ValueSink sink) throws IOException {
        this.input = input;
        durationSeconds = input.length();
        maxSize = input.length();
        input.check(
                durationSeconds >= 1 && durationSeconds <= MAX_DURATION_SECONDS && maxSize >= 1 && maxSize <= MAX_SIZE,
                "A stream's limits for producers are out of range");
        producersLeft = input.length();
        if (producersLeft > 0) {
            sink.idempotency(new Idempotency(durationSeconds, maxSize, 0, 0));
        }
    }

    /** Reads one item, or reads the counters and returns false. */
    boolean advance(ValueSink sink) throws IOException {
        if (messagesLeft > 0) {
            message(sink);
        } else if (producersLeft > 0) {
            producer = input.string();
            messagesLeft = input.length();
            input.check(messagesLeft <= MAX_SIZE, "A producer has too many messages");
            producersLeft--;
        } else {
            Idempotency idempotency = new Idempotency(durationSeconds, maxSize, input.count(), input.count());
            if (!idempotency.equals(Idempotency.DEFAULT)) { // Redis 8 writes the defaults for every stream.
                sink.idempotency(idempotency);
            }
            return false;
        }
        return true;
    }

    private void message(ValueSink sink) throws IOException {
        Bytes message = input.string();
        StreamId id = new StreamId(input.number(), input.number());
        input.check(
                !producer.isEmpty() && !message.isEmpty() && !id.equals(StreamId.MIN),
                "A producer's message is incomplete");
        input.check(sink.message(producer, message, id), "A producer's message appears twice");
        messagesLeft--;
    }
}
