package io.mortise.testkit.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ConsumerGroup;
import io.mortise.api.value.PendingEntry;
import io.mortise.api.value.StreamConsumer;
import io.mortise.api.value.StreamId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A consumer group as two {@link TreeMap}s. */
final class GroupModel {
    private final SeededRandom seeded;
    private final Bytes name;
    private final Map<Bytes, StreamConsumer> consumers = new TreeMap<>();
    private final NavigableMap<StreamId, PendingEntry> pending = new TreeMap<>();
    private StreamId lastDeliveredId;
    private long entriesRead;
    private long releases;

    GroupModel(SeededRandom seeded, Bytes name, StreamId lastDeliveredId, long entriesRead) {
        this.seeded = seeded;
        this.name = name;
        this.lastDeliveredId = lastDeliveredId;
        this.entriesRead = entriesRead;
    }

    /** Does one random change to both the model and the group, around the id, and compares what lies near it. */
    void exercise(ConsumerGroup group, StreamId id) {
        Bytes consumer = Bytes.of("consumer" + seeded.below(4));
        if (seeded.oneIn(100)) {
            pending.values().removeIf(entry -> entry.consumer().equals(consumer));
            assertEquals(consumers.remove(consumer) != null, group.removeConsumer(consumer));
        } else if (!consumers.containsKey(consumer) || seeded.oneIn(10)) {
            StreamConsumer times = new StreamConsumer(consumer, seeded.below(1000), seeded.below(1000) - 1L);
            assertEquals(consumers.put(consumer, times) == null, group.putConsumer(times));
        } else if (seeded.oneIn(10)) {
            lastDeliveredId = id;
            entriesRead = seeded.below(10) - 1L;
            group.setPosition(id, entriesRead);
        } else if (seeded.oneIn(40)) {
            group.indexDeliveries();
        } else if (seeded.oneIn(20)) {
            PendingEntry entry =
                    new PendingEntry(id, Bytes.EMPTY, PendingEntry.FIRST_RELEASE + releases++, seeded.below(5));
            pending.put(id, entry);
            group.release(id, entry.deliveries());
        } else if (seeded.oneIn(3)) {
            StreamId chosen = Objects.requireNonNullElse(pending.floorKey(id), id);
            assertEquals(pending.remove(chosen) != null, group.removePending(chosen));
        } else {
            PendingEntry entry = new PendingEntry(id, consumer, seeded.below(1000), seeded.below(5));
            pending.put(id, entry);
            group.putPending(entry);
        }
        assertEquals(consumers.get(consumer), group.consumer(consumer));
        assertEquals(comparable(Stream.ofNullable(pending.get(id))), comparable(Stream.ofNullable(group.pending(id))));
        compareNeighbour(group, id, seeded.oneIn(2));
    }

    /** Everything about the group, as {@link #stateOf} gives it. */
    List<Object> state() {
        List<Object> state = new ArrayList<>(List.of(name, lastDeliveredId, entriesRead, (long) consumers.size()));
        state.add(List.of((long) pending.size(), comparable(pending.values().stream())));
        state.add(pending.values().stream().filter(PendingEntry::isReleased).count());
        state.add(comparable(pending.values().stream().sorted(PendingEntry.BY_DELIVERY)));
        for (StreamConsumer consumer : consumers.values()) {
            List<PendingEntry> owned = pending.values().stream()
                    .filter(entry -> entry.consumer().equals(consumer.name()))
                    .toList();
            state.add(List.of(consumer, List.of((long) owned.size(), owned)));
        }
        return state;
    }

    static List<Object> stateOf(ConsumerGroup group) {
        List<Object> state = new ArrayList<>(
                List.of(group.name(), group.lastDeliveredId(), group.entriesRead(), group.consumerCount()));
        state.add(pendingOf(group, null));
        state.add(group.releasedCount());
        List<PendingEntry> byDelivery = new ArrayList<>();
        group.visitByDelivery(byDelivery::add);
        state.add(comparable(byDelivery.stream()));
        group.consumers().forEach(consumer -> state.add(List.of(consumer, pendingOf(group, consumer.name()))));
        return state;
    }

    private void compareNeighbour(ConsumerGroup group, StreamId id, boolean descending) {
        List<StreamId> visited = new ArrayList<>();
        group.visitPending(null, id, descending, entry -> !visited.add(entry.id()));
        StreamId nearest = descending ? pending.floorKey(id) : pending.ceilingKey(id);
        assertEquals(Stream.ofNullable(nearest).toList(), visited);
    }

    private static List<Object> pendingOf(ConsumerGroup group, @Nullable Bytes consumer) {
        List<PendingEntry> entries = new ArrayList<>();
        group.visitPending(consumer, StreamId.MIN, false, entries::add);
        return List.of(group.pendingCount(consumer), comparable(entries.stream()));
    }

    /** The numbers that order the released entries are the engine's choice. */
    private static List<PendingEntry> comparable(Stream<PendingEntry> entries) {
        return entries.map(entry -> entry.isReleased()
                        ? new PendingEntry(entry.id(), entry.consumer(), PendingEntry.FIRST_RELEASE, entry.deliveries())
                        : entry)
                .toList();
    }
}
