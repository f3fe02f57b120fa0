package io.mortise.rdb;

import io.mortise.api.value.Idempotency;
import io.mortise.api.value.StreamValue;
import org.jspecify.annotations.Nullable;

/** Chooses the oldest form that holds a stream, so that Redis 7.4 can load every stream that needs nothing newer. */
public final class StreamFormat {
    private StreamFormat() {}

    /**
     * The stream's limits and counters for idempotent producers, or null if a file can do without them. It can if the limits
     * are the defaults and every message has expired. The counters alone are not worth a newer format.
     */
    public static @Nullable Idempotency idempotencyToKeep(StreamValue stream) {
        Idempotency idempotency = stream.idempotency();
        if (idempotency == null || !idempotency.hasLimitsOf(Idempotency.DEFAULT)) {
            return idempotency;
        }
        long now = System.currentTimeMillis();
        boolean[] allExpired = {true};
        for (long rank = 0; allExpired[0] && rank < stream.producerCount(); rank++) {
            stream.visitMessages(stream.producer(rank), (message, id) -> {
                allExpired[0] = idempotency.hasExpired(id, now);
                return allExpired[0];
            });
        }
        return allExpired[0] ? null : idempotency;
    }

    static RdbEncoding encodingOf(StreamValue stream) {
        if (stream.groups().stream().anyMatch(group -> group.releasedCount() > 0)) {
            return RdbEncoding.STREAM_5;
        }
        return idempotencyToKeep(stream) != null ? RdbEncoding.STREAM_4 : RdbEncoding.STREAM_3;
    }
}
