package io.mortise.testkit.engine;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** A stream as a {@link TreeMap} of entries, with a {@link GroupModel} for each group. */
final class StreamModel extends ValueModel<StreamValue> {
    private final NavigableMap<StreamId, List<Bytes>> entries = new TreeMap<>();
    private final Map<Bytes, GroupModel> groups = new TreeMap<>();
    private final List<StreamId> everAdded = new ArrayList<>();
    private final ProducersModel producers;
    private List<Bytes> names = List.of();
    private StreamId lastId = StreamId.MIN;
    private StreamId maxDeletedId = StreamId.MIN;
    private long entriesAdded;

    StreamModel(SeededRandom seeded, Elements elements) {
        super(StreamValue.class, seeded, elements);
        producers = new ProducersModel(seeded);
    }

    @Override
    public int size() {
        return entries.size();
    }

    @Override
    Set<String> encodings() {
        return Set.of("stream");
    }

    @Override
    void add(StreamValue value) {
        if (names.isEmpty() || seeded.oneIn(30)) {
            names = someNames();
        }
        List<Bytes> fields = (seeded.oneIn(8) ? someNames() : names)
                .stream()
                        .flatMap(name -> Stream.of(name, elements.next(seeded)))
                        .toList();
        long leap = 1 + (seeded.random().nextLong() >>> (16 + seeded.below(48)));
        long sequence = seeded.random().nextLong() >>> seeded.below(Long.SIZE);
        lastId = seeded.oneIn(2) ? lastId.next() : new StreamId(lastId.millis() + leap, sequence);
        entriesAdded += entriesAdded == Long.MAX_VALUE ? 0 : 1;
        everAdded.add(lastId);
        entries.put(lastId, fields);
        value.add(lastId, fields);
    }

    @Override
    boolean remove(StreamValue value) {
        if (seeded.oneIn(10)) {
            trim(value);
            return true;
        }
        StreamId near = likelyId();
        StreamId id = seeded.oneIn(5) ? near : Objects.requireNonNullElse(entries.ceilingKey(near), entries.firstKey());
        boolean present = entries.remove(id) != null;
        assertEquals(present, value.remove(id));
        maxDeletedId = present && id.isAfter(maxDeletedId) ? id : maxDeletedId;
        return true;
    }

    @Override
    void update(StreamValue value) {
        Bytes name = Bytes.of("group" + seeded.below(3));
        GroupModel group = groups.get(name);
        if (seeded.oneIn(50)) {
            lastId = lastId.next();
            entriesAdded = seeded.oneIn(3) ? Long.MAX_VALUE - seeded.below(5) : everAdded.size() + seeded.below(5);
            maxDeletedId = entries.firstKey();
            value.setHistory(lastId, entriesAdded, maxDeletedId);
        } else if (seeded.oneIn(1000)) {
            assertEquals(groups.remove(name) != null, value.removeGroup(name));
        } else if (seeded.oneIn(5)) {
            producers.exercise(value, likelyId());
        } else if (group == null) {
            assertEquals(null, value.group(name));
            groups.put(name, new GroupModel(seeded, name, lastId, entriesAdded));
            value.createGroup(name, lastId, entriesAdded);
        } else {
            group.exercise(requireNonNull(value.group(name)), likelyId());
        }
    }

    @Override
    void query(StreamValue value) {
        StreamId low = likelyId();
        StreamId high = seeded.oneIn(3) ? StreamId.MAX : likelyId();
        boolean descending = seeded.oneIn(2);
        int limit = seeded.below(seeded.oneIn(30) ? 300 : 5);
        NavigableMap<StreamId, List<Bytes>> range =
                low.isAfter(high) ? Collections.emptyNavigableMap() : entries.subMap(low, true, high, true);
        List<Map.Entry<StreamId, List<Bytes>>> visited = new ArrayList<>();
        long count = value.visit(low, high, descending, limit, collectInto(visited));
        assertEquals(copyOf(descending ? range.descendingMap() : range, limit), visited);
        assertEquals(visited.size(), count);
        assertEquals(entries.containsKey(low), value.contains(low));
        assertEquals(entries.firstKey(), value.firstId());
    }

    @Override
    Consumer<StreamValue> contentsCheck() {
        List<Map.Entry<StreamId, List<Bytes>>> expected = copyOf(entries, size());
        List<Object> history = List.of(lastId, entriesAdded, maxDeletedId);
        List<List<Object>> groupStates =
                groups.values().stream().map(GroupModel::state).toList();
        List<Object> producerStates = producers.state();
        return value -> {
            assertEquals(producerStates, ProducersModel.stateOf(value));
            List<Map.Entry<StreamId, List<Bytes>>> visited = new ArrayList<>();
            value.forEach(collectInto(visited));
            assertEquals(expected, visited);
            assertEquals(history, List.<Object>of(value.lastId(), value.entriesAdded(), value.maxDeletedId()));
            assertEquals(
                    groupStates,
                    value.groups().stream().map(GroupModel::stateOf).toList());
        };
    }

    /** Where blocks end is the engine's choice, so trimming them may remove anything up to what exact trimming does. */
    private void trim(StreamValue value) {
        int excess = seeded.below(Math.min(size(), seeded.oneIn(10) ? 250 : 5));
        boolean byId = seeded.oneIn(2);
        long maxSize = byId ? Long.MAX_VALUE : size() - excess;
        StreamId minId =
                byId ? entries.keySet().stream().skip(excess).findFirst().orElseThrow() : StreamId.MIN;
        long removed;
        if (seeded.oneIn(2)) {
            removed = value.trim(maxSize, minId);
            assertEquals(excess, removed);
        } else {
            int limit = seeded.below(300);
            removed = value.trimBlocks(maxSize, minId, limit);
            assertEquals(Math.min(removed, Math.min(excess, limit)), removed, "trimmed too much");
        }
        for (long left = removed; left > 0; left--) {
            entries.pollFirstEntry();
        }
    }

    private List<Bytes> someNames() {
        return Stream.generate(() -> elements.next(seeded))
                .limit(1L + seeded.below(3))
                .toList();
    }

    private StreamId likelyId() {
        StreamId id = seeded.oneOf(everAdded);
        return seeded.oneIn(8) ? id.previous() : id;
    }

    private static List<Map.Entry<StreamId, List<Bytes>>> copyOf(Map<StreamId, List<Bytes>> range, int limit) {
        List<Map.Entry<StreamId, List<Bytes>>> copy = new ArrayList<>();
        for (Map.Entry<StreamId, List<Bytes>> entry : range.entrySet()) {
            if (copy.size() == limit) {
                break;
            }
            copy.add(Map.entry(entry.getKey(), entry.getValue()));
        }
        return copy;
    }

    private static BiConsumer<StreamId, List<Bytes>> collectInto(List<Map.Entry<StreamId, List<Bytes>>> visited) {
        return (id, fields) -> visited.add(Map.entry(id, List.copyOf(fields)));
    }
}
