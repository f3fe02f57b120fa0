package io.mortise.engines.heap.stream;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.StreamId;
import io.mortise.engines.heap.large.CopyOnWriteTree;
import io.mortise.engines.heap.large.Generations;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * The messages that a stream remembers for its idempotent producers. A producer has at most 10,000, so its map is copied
 * whole when a frozen view shares it.
 */
final class HeapProducers {
    private static final int PRODUCER_BYTES = 240;
    private static final int MESSAGE_BYTES = 130;

    private final Generations generations;
    private final CopyOnWriteTree<Bytes, Producer> byName;

    Idempotency idempotency = Idempotency.DEFAULT;
    private long bytesUsed;

    HeapProducers(Generations generations) {
        this.generations = generations;
        this.byName = new CopyOnWriteTree<>(generations);
    }

    /** The producers as they are now, for a frozen view. */
    HeapProducers(HeapProducers original) {
        generations = original.generations;
        byName = original.byName.fork();
        idempotency = original.idempotency;
    }

    long count() {
        return byName.size();
    }

    Bytes name(long rank) {
        return byName.keyAt(rank);
    }

    /** The entry of each of the producer's messages, oldest first. The caller must not change the map. */
    Map<Bytes, StreamId> messages(Bytes name) {
        Producer producer = byName.get(name);
        return producer == null ? Map.of() : producer.messages;
    }

    void remember(Bytes name, Bytes message, StreamId id) {
        writable(name).messages.put(message.copy(), id);
        bytesUsed += MESSAGE_BYTES + (long) message.length();
    }

    void forget(Bytes name, long count) {
        Map<Bytes, StreamId> messages = writable(name).messages;
        Iterator<Bytes> oldest = messages.keySet().iterator();
        for (long left = count; left > 0; left--) {
            bytesUsed -= MESSAGE_BYTES + (long) oldest.next().length();
            oldest.remove();
        }
        if (messages.isEmpty()) {
            byName.remove(name);
            bytesUsed -= PRODUCER_BYTES + (long) name.length();
        }
    }

    long bytesUsed() {
        return bytesUsed;
    }

    /** The producer, created if it is new, and copied if a frozen view shares it. */
    private Producer writable(Bytes name) {
        Producer known = byName.get(name);
        if (known != null && !generations.isShared(known.generation)) {
            return known;
        }
        Producer fresh = new Producer(new LinkedHashMap<>(messages(name)), generations.current());
        byName.put(name.copy(), fresh);
        bytesUsed += known == null ? PRODUCER_BYTES + (long) name.length() : 0;
        return fresh;
    }

    private record Producer(Map<Bytes, StreamId> messages, int generation) {}
}
