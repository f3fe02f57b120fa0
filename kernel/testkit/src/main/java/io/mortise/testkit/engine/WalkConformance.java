package io.mortise.testkit.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The walk over the keys of a partition, by position. */
abstract class WalkConformance extends ConformanceFixture {

    private final RandomPickMap<Long> positions = new RandomPickMap<>();

    WalkConformance(EngineUnderTest subject) {
        super(subject);
    }

    @Test
    void aPositionFollowsFromTheNameAlone() {
        Key key = key("key");
        long position = partition.position(key);
        assertThat(position).isBetween(0L, Partition.END - 1);
        partition.create(key, ValueType.LIST);
        createStrings("other", 3000);
        assertEquals(position, partition.position(key));
    }

    @ParameterizedTest(name = "from {0} keys")
    @ValueSource(ints = {0, 5, 3000})
    void eachStepVisitsExactlyItsRangeWhileKeysComeAndGo(int size) {
        resize(size);
        walk(50, () -> {});
        walk(100, () -> resize(Math.min(positions.size() * 2 + 1, 6000)));
        walk(100, () -> resize(positions.size() * 2 / 3));
        walk(1, partition::tidy);
    }

    @Test
    void keysAtOnePositionAreVisitedTogether() {
        useStore(seeded.collidingHasher());
        createStrings("key", 500).forEach(key -> positions.put(key.name(), partition.position(key)));
        walk(1, () -> {});
    }

    @Test
    void aStepMayStartAnywhere() {
        resize(1000);
        step(Partition.END - 1, 10);
        for (int round = 0; round < 50; round++) {
            long taken = partition.position(key(seeded.oneOf(positions.names())));
            step(taken, 1 + seeded.below(30));
            step(Math.min(taken + 1, Partition.END - 1), 1);
            step(seeded.random().nextLong(Partition.END), Integer.MAX_VALUE);
        }
    }

    @Test
    void aStepVisitsAboutAsManyAsAsked() {
        resize(5000);
        int steps = walk(100, () -> {});
        assertThat(steps).isBetween(10, 250);
    }

    @Test
    void theVisitorMayMarkEntries() {
        List<Key> keys = createStrings("key", 2000);
        long from = 0;
        while (from < Partition.END) {
            from = partition.scan(from, 100, entry -> {
                assertFalse(entry.isMarked());
                entry.setMarked(true);
                assertEquals(entry.name(), string(entry));
            });
        }
        keys.forEach(key -> assertTrue(find(key).isMarked()));
    }

    private int walk(int count, Runnable change) {
        int steps = 1;
        for (long from = step(0, count); from < Partition.END; from = step(from, count)) {
            change.run();
            steps++;
        }
        return steps;
    }

    private long step(long from, int count) {
        Set<Bytes> visited = new HashSet<>();
        long next = partition.scan(
                from, count, entry -> assertTrue(visited.add(entry.name().copy()), "visited twice"));
        assertThat(next).isBetween(from + 1, Partition.END);
        Set<Bytes> expected = new HashSet<>();
        positions.forEach((name, position) -> {
            if (position >= from && position < next) {
                expected.add(name);
            }
        });
        assertEquals(expected, visited);
        return next;
    }

    private void resize(int size) {
        while (positions.size() < size) {
            Key key = key(Elements.SHORT.next(seeded));
            if (positions.put(key.name(), partition.position(key)) == null) {
                partition.createString(key, key.name(), Expiry.NEVER);
            }
        }
        while (positions.size() > size) {
            Bytes name = seeded.oneOf(positions.names());
            positions.remove(name);
            find(key(name)).delete();
        }
    }
}
