package io.mortise.streams;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.function.BiPredicate;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Applies a stream's limits to the messages of its idempotent producers. No timer removes the messages that have expired.
 * Each new message removes the expired ones of one producer, and the producers take turns.
 */
record Producers(StreamValue stream, Idempotency limits, long now) {
    /** The ID of the entry that the message became, or null if the message is new or has expired. */
    @Nullable
    StreamId entryOf(ProducerMessage message) {
        StreamId id = stream.entryOf(message.producer(), message.name());
        if (id != null && limits.hasExpired(id, now)) {
            forgetExpired(message.producer());
            return stream.entryOf(message.producer(), message.name());
        }
        return id;
    }

    /** Gives the stream its limits before an entry is added, so that an engine which cannot keep them refuses in time. */
    void begin() {
        if (stream.idempotency() == null) {
            stream.setIdempotency(limits);
        }
    }

    void countDuplicate() {
        stream.setIdempotency(new Idempotency(
                limits.durationSeconds(), limits.maxSize(), limits.added(), Numbers.countUp(limits.duplicates())));
    }

    /** Remembers a message that {@link #entryOf} does not know. */
    void remember(ProducerMessage message, StreamId id) {
        stream.setIdempotency(new Idempotency(
                limits.durationSeconds(), limits.maxSize(), Numbers.countUp(limits.added()), limits.duplicates()));
        stream.rememberMessage(message.producer(), message.name(), id);
        forget(message.producer(), stream.messageCount(message.producer()) - limits.maxSize());
        forgetExpired(stream.producer(limits.added() % stream.producerCount()));
    }

    /** Forgets the message if it is known, and the producer's older ones. The primary's clock has let them expire. */
    void forgetUpTo(ProducerMessage message) {
        if (stream.entryOf(message.producer(), message.name()) != null) {
            forget(
                    message.producer(),
                    1 + countLeading(message.producer(), (name, id) -> !name.equals(message.name())));
        }
    }

    void forgetAll() {
        while (stream.producerCount() > 0) {
            Bytes producer = stream.producer(0);
            forget(producer, stream.messageCount(producer));
        }
    }

    /** For each producer that has any, the number of messages that have not expired. */
    long[] liveCounts() {
        return LongStream.range(0, stream.producerCount())
                .mapToObj(stream::producer)
                .mapToLong(producer -> stream.messageCount(producer) - countExpired(producer))
                .filter(count -> count > 0)
                .toArray();
    }

    private void forgetExpired(Bytes producer) {
        forget(producer, countExpired(producer));
    }

    private long countExpired(Bytes producer) {
        return countLeading(producer, (name, id) -> limits.hasExpired(id, now));
    }

    private long countLeading(Bytes producer, BiPredicate<Bytes, StreamId> test) {
        long[] count = {0};
        stream.visitMessages(producer, (name, id) -> {
            boolean matches = test.test(name, id);
            count[0] += matches ? 1 : 0;
            return matches;
        });
        return count[0];
    }

    private void forget(Bytes producer, long count) {
        if (count > 0) {
            stream.forgetMessages(producer, count);
        }
    }
}
