package io.mortise.engines.paged;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.StreamId;
import java.util.function.BiPredicate;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The messages that a stream remembers for its idempotent producers. They lie in the stream's tree of consumers, under
 * numbers that no group reaches, so a stream without producers has no byte for them. A producer has a number, and its
 * messages have places that count up.
 *
 * <pre>
 * key                          value
 * LIMITS                       duration, most messages, added, duplicates
 * PRODUCER, name               producer, place of the oldest message, place of the next
 * BY_NAME, producer, message   entry's id
 * BY_AGE, producer, place      entry's id, message
 * </pre>
 */
record PagedProducers(BTree tree, LongSupplier numbers) {
    private static final long LIMITS = -4;
    private static final long PRODUCER = -3;
    private static final long BY_NAME = -2;
    private static final long BY_AGE = -1;

    @Nullable
    Idempotency idempotency() {
        Bytes value = tree.get(BigEndian.pack(LIMITS));
        return value == null
                ? null
                : new Idempotency(
                        BigEndian.number(value, 0),
                        BigEndian.number(value, 1),
                        BigEndian.number(value, 2),
                        BigEndian.number(value, 3));
    }

    void setIdempotency(Idempotency value) {
        tree.put(
                BigEndian.pack(LIMITS),
                BigEndian.pack(value.durationSeconds(), value.maxSize(), value.added(), value.duplicates()));
    }

    long count() {
        return tree.countBelow(BigEndian.pack(BY_NAME)) - tree.countBelow(BigEndian.pack(PRODUCER));
    }

    Bytes name(long rank) {
        return BigEndian.rest(tree.key(tree.countBelow(BigEndian.pack(PRODUCER)) + rank), 1)
                .copy();
    }

    long messageCount(Bytes name) {
        Producer producer = find(name);
        return producer.next - producer.oldest;
    }

    @Nullable
    StreamId entryOf(Bytes name, Bytes message) {
        Bytes value = tree.get(find(name).nameKey(message));
        return value == null ? null : BigEndian.streamId(value, 0);
    }

    void visit(Bytes name, BiPredicate<Bytes, StreamId> visitor) {
        Producer producer = find(name);
        long first = tree.countBelow(producer.ageKey(producer.oldest));
        for (long rank = first; rank < first + producer.next - producer.oldest; rank++) {
            Bytes value = tree.value(rank);
            if (!visitor.test(BigEndian.rest(value, 2).copy(), BigEndian.streamId(value, 0))) {
                return;
            }
        }
    }

    void remember(Bytes name, Bytes message, StreamId id) {
        Producer known = find(name);
        Producer producer = known.equals(Producer.ABSENT) ? new Producer(numbers.getAsLong(), 0, 0) : known;
        tree.put(producer.nameKey(message), BigEndian.pack(id));
        tree.put(producer.ageKey(producer.next), BigEndian.prefix(message, id.millis(), id.sequence()));
        store(name, new Producer(producer.number, producer.oldest, producer.next + 1));
    }

    void forget(Bytes name, long count) {
        Producer producer = find(name);
        for (long place = producer.oldest; place < producer.oldest + count; place++) {
            tree.remove(producer.nameKey(BigEndian.rest(requireNonNull(tree.get(producer.ageKey(place))), 2)));
        }
        long first = tree.countBelow(producer.ageKey(producer.oldest));
        tree.remove(first, first + count);
        store(name, new Producer(producer.number, producer.oldest + count, producer.next));
    }

    private Producer find(Bytes name) {
        Bytes value = tree.get(BigEndian.prefix(name, PRODUCER));
        return value == null
                ? Producer.ABSENT
                : new Producer(BigEndian.number(value, 0), BigEndian.number(value, 1), BigEndian.number(value, 2));
    }

    private void store(Bytes name, Producer producer) {
        Bytes key = BigEndian.prefix(name, PRODUCER);
        if (producer.oldest == producer.next) {
            tree.remove(key);
        } else {
            tree.put(key, BigEndian.pack(producer.number, producer.oldest, producer.next));
        }
    }

    private record Producer(long number, long oldest, long next) {
        static final Producer ABSENT = new Producer(0, 0, 0);

        Bytes nameKey(Bytes message) {
            return BigEndian.prefix(message, BY_NAME, number);
        }

        Bytes ageKey(long place) {
            return BigEndian.pack(BY_AGE, number, place);
        }
    }
}
