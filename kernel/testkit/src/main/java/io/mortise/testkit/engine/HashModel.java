package io.mortise.testkit.engine;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A hash as a map, with a count of the fields that expire at each time. */
final class HashModel extends KeyedModel<HashValue, HashModel.Field> {

    private static final long EARLIEST = 2_000_000_000_000L;

    private final NavigableMap<Long, Integer> times = new TreeMap<>();

    record Field(Bytes value, long expiresAt) {}

    HashModel(SeededRandom seeded, Elements elements) {
        super(HashValue.class, seeded, elements);
    }

    @Override
    Set<String> encodings() {
        return Set.of("listpack", "listpackex", "hashtable");
    }

    @Override
    void add(HashValue value) {
        put(value, elements.next(seeded), elements.next(seeded));
    }

    @Override
    void remove(Value value, Bytes field) {
        assertEquals(uncount(pool.remove(field)) != null, ((HashValue) value).remove(field));
    }

    @Override
    boolean removeMany(HashValue value) {
        Bytes first = seeded.oneIn(4) ? value.firstToExpire() : null;
        if (first != null) {
            remove(value, first.copy());
        }
        return first != null;
    }

    @Override
    void update(HashValue value) {
        Bytes name = seeded.oneOf(pool.names());
        Bytes content = requireNonNull(pool.get(name)).value();
        switch (seeded.below(3)) {
            case 0 -> put(value, name, elements.next(seeded));
            case 1 -> put(value, name, seeded.bytes(content.length()));
            default -> {
                long time = anyTime();
                remember(name, new Field(content, time));
                value.expireAt(name, time);
            }
        }
    }

    @Override
    void query(HashValue value) {
        Bytes name = likelyName();
        Field field = pool.get(name);
        assertEquals(field == null ? null : field.value(), value.get(name));
        assertEquals(field == null ? Expiry.ABSENT : field.expiresAt(), value.expiresAt(name));
        assertTrue(pool.get(value.randomField(seeded.random())) != null);
        Bytes first = value.firstToExpire();
        assertEquals(
                times.isEmpty() ? null : times.firstKey(),
                first == null ? null : requireNonNull(pool.get(first)).expiresAt());
    }

    @Override
    long scan(Value value, long cursor, int count, List<Bytes> visited) {
        return ((HashValue) value).scan(cursor, count, (name, content) -> {
            assertEquals(requireNonNull(pool.get(name)).value(), content);
            visited.add(name.copy());
        });
    }

    @Override
    Consumer<HashValue> contentsCheck() {
        Map<Bytes, Field> expected = pool.copy();
        return value -> {
            Map<Bytes, Field> visited = new HashMap<>();
            value.forEach((name, content) -> assertNull(
                    visited.put(name, new Field(content, value.expiresAt(name))), "a field was visited twice"));
            assertEquals(expected, visited);
        };
    }

    private void put(HashValue value, Bytes name, Bytes content) {
        long time = seeded.oneIn(3) ? Expiry.KEEP : anyTime();
        Field old = pool.get(name);
        long kept = old == null ? Expiry.NEVER : old.expiresAt();
        remember(name, new Field(content, time == Expiry.KEEP ? kept : time));
        assertEquals(old == null, value.put(name, content, time));
    }

    /** Hashes of integers get no times, so that the forms without them are tried as well. */
    private long anyTime() {
        if (elements == Elements.INTEGERS || seeded.oneIn(2)) {
            return Expiry.NEVER;
        }
        return EARLIEST + 1 + seeded.below(seeded.oneIn(2) ? 5 : Integer.MAX_VALUE);
    }

    private void remember(Bytes name, Field field) {
        uncount(pool.put(name, field));
        if (field.expiresAt() != Expiry.NEVER) {
            times.merge(field.expiresAt(), 1, Integer::sum);
        }
    }

    private @Nullable Field uncount(@Nullable Field old) {
        if (old != null) {
            times.computeIfPresent(old.expiresAt(), (time, count) -> count == 1 ? null : count - 1);
        }
        return old;
    }
}
