package io.mortise.testkit.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Idempotency;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A stream's idempotent producers as a map of maps. */
final class ProducersModel {
    private final SeededRandom seeded;
    private final Map<Bytes, Map<Bytes, StreamId>> producers = new TreeMap<>();
    private @Nullable Idempotency idempotency;

    ProducersModel(SeededRandom seeded) {
        this.seeded = seeded;
    }

    /** Does one random change to both the model and the stream. */
    void exercise(StreamValue stream, StreamId id) {
        Bytes producer = Bytes.of("producer".repeat(1 + 10 * seeded.below(3)));
        Bytes message = Bytes.of("message".repeat(seeded.oneIn(10) ? 300 : 1) + seeded.below(100));
        Map<Bytes, StreamId> messages = producers.computeIfAbsent(producer, absent -> new LinkedHashMap<>());
        assertEquals(messages.get(message), stream.entryOf(producer, message));
        if (idempotency == null || seeded.oneIn(20)) {
            idempotency =
                    new Idempotency(1L + seeded.below(99), 1L + seeded.below(99), seeded.below(9), seeded.below(9));
            stream.setIdempotency(idempotency);
        } else if (!messages.isEmpty() && seeded.oneIn(10)) {
            int count = 1 + seeded.below(messages.size());
            messages.keySet().stream().limit(count).toList().forEach(messages::remove);
            stream.forgetMessages(producer, count);
        } else if (messages.putIfAbsent(message, id) == null) {
            stream.rememberMessage(producer, message, id);
        }
        producers.values().removeIf(Map::isEmpty);
    }

    /** Everything about the producers, as {@link #stateOf} gives it. */
    List<Object> state() {
        List<Object> state = new ArrayList<>(List.of(Optional.ofNullable(idempotency)));
        producers.forEach((producer, messages) -> {
            state.add(List.of(producer, (long) messages.size()));
            messages.forEach((message, id) -> state.add(List.of(message, id)));
        });
        return state;
    }

    static List<Object> stateOf(StreamValue stream) {
        List<Object> state = new ArrayList<>(List.of(Optional.ofNullable(stream.idempotency())));
        for (long rank = 0; rank < stream.producerCount(); rank++) {
            Bytes producer = stream.producer(rank);
            state.add(List.of(producer, stream.messageCount(producer)));
            stream.visitMessages(producer, (message, id) -> state.add(List.of(message, id)));
        }
        return state;
    }
}
