package io.mortise.testkit.engine;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.ValueType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding the keys and hash fields whose time has passed. */
abstract class ExpiryConformance extends ConformanceFixture {

    private static final long START = 1_800_000_000_000L;
    private static final int MAX_CALLS = 20_000;

    ExpiryConformance(EngineUnderTest subject) {
        super(subject);
    }

    @Test
    void aKeyLivesThroughItsLastMillisecond() {
        Key key = key("key");
        partition.createString(key, Bytes.EMPTY, START);
        assertDue(Set.of(), START);
        assertEquals(START, find(key).expiresAt());
        assertDue(Set.of(key.name()), START + 1);
    }

    @Test
    void dueFollowsTimesThatAreSetChangedAndRemoved() {
        Map<Bytes, Long> times = new HashMap<>();
        List<Key> keys = createStrings("key", 4000);
        for (long now = START; now < START + 100_000; now += 20_000) {
            for (int change = 0; change < 2000; change++) {
                Entry entry = partition.find(seeded.oneOf(keys));
                long time = seeded.oneIn(4) ? Expiry.NEVER : now - 5000 + seeded.below(100_000);
                if (entry != null) {
                    times.put(entry.name().copy(), time);
                    setTime(entry, time);
                }
            }
            long present = now;
            Set<Bytes> due = new HashSet<>(times.keySet());
            due.removeIf(name -> !Expiry.hasPassed(requireNonNull(times.get(name)), present));
            assertDue(due, now);
            times.keySet().removeAll(due);
            assertEquals(
                    times.values().stream().filter(time -> time != Expiry.NEVER).count(), partition.expiringSize());
        }
    }

    @Test
    void aKeyThatIsLeftAsItIsComesAgain() {
        Key key = key("key");
        partition.createString(key, Bytes.EMPTY, START);
        assertEquals(List.of(key.name()), nextDue(START + 1, 5));
        assertEquals(List.of(key.name()), nextDue(START + 1, 5));
    }

    @ParameterizedTest(name = "{0} fields")
    @ValueSource(ints = {4, LARGE})
    void aHashIsDueForAsLongAsOneOfItsFieldsIs(int size) {
        Key key = key("hash");
        HashValue hash = (HashValue) partition.create(key, ValueType.HASH).value();
        hash.put(Bytes.of(0), Bytes.EMPTY, START + 30);
        for (int field = 1; field < size; field++) {
            hash.put(Bytes.of(field), Bytes.EMPTY, Expiry.NEVER);
        }
        hash.put(Bytes.of(1), Bytes.EMPTY, START + 10);
        hash.expireAt(Bytes.of(2), START);
        assertEquals(0, partition.expiringSize());
        assertDue(Set.of(), START);

        assertEquals(List.of(key.name()), nextDue(START + 20, 5));
        ((HashValue) find(key).value()).remove(Bytes.of(2));
        assertEquals(List.of(key.name()), nextDue(START + 20, 5));
        ((HashValue) find(key).value()).expireAt(Bytes.of(1), Expiry.NEVER);
        assertDue(Set.of(), START + 20);
        assertDue(Set.of(key.name()), START + 40);
    }

    @Test
    void timesGoWithTheirKeyOrValue() {
        for (String name : List.of("deleted", "replaced", "moved")) {
            ((HashValue) partition.create(key(name), ValueType.HASH).value()).put(Bytes.EMPTY, Bytes.EMPTY, START);
        }
        partition.createString(key("string"), Bytes.EMPTY, START);
        find(key("deleted")).delete();
        find(key("replaced")).setString(Bytes.EMPTY, Expiry.NEVER);
        partition.adopt(key("new hash"), find(key("moved")));
        partition.adopt(key("new string"), find(key("string")));
        assertDue(Set.of(Bytes.of("new hash"), Bytes.of("new string")), START + 1);
    }

    @Test
    void aKeyWhoseExpiryIsPutOffIsDueOnlyAtItsLastTime() {
        List<Key> keys = createStrings("key", 3000);
        for (long delay : new long[] {0, 10, 5000, 4000}) {
            keys.forEach(key -> setTime(find(key), START + delay));
        }
        keys.subList(0, 100).forEach(key -> setTime(find(key), START + 3_000_000));

        assertDue(Set.of(), START + 4000);
        assertDue(keys.stream().skip(100).map(Key::name).collect(Collectors.toSet()), START + 4001);
        assertEquals(START + 3_000_000, find(keys.get(0)).expiresAt());
    }

    @Test
    void choresComeToAnEnd() {
        createStrings("key", 3000).forEach(key -> find(key).setExpiresAt(START));
        long now = START + 1;
        for (int call = 0; store.hasChores(0, now); call++) {
            assertTrue(call < MAX_CALLS, "the chores never end");
            partition.due(now, 20).forEach(name -> find(key(name)).delete());
            partition.tidy();
        }
        assertEquals(0, partition.size());
    }

    private void setTime(Entry entry, long time) {
        if (seeded.oneIn(2)) {
            entry.setExpiresAt(time);
        } else {
            entry.setString(Elements.ANY.next(seeded), time);
        }
    }

    /** Checks that exactly those keys are due, and deletes them as they are given. */
    private void assertDue(Set<Bytes> expected, long now) {
        Set<Bytes> remaining = new HashSet<>(expected);
        while (!remaining.isEmpty()) {
            for (Bytes name : nextDue(now, 1 + seeded.below(40))) {
                assertTrue(remaining.remove(name), () -> name + " is not due");
                find(key(name)).delete();
            }
            partition.tidy();
        }
        for (int call = 0; call < 100; call++) {
            assertThat(partition.due(now, 20)).isEmpty();
        }
        checkInvariants();
    }

    /** The next names that are due. An engine that searches a bounded stretch at a time may need several calls. */
    private List<Bytes> nextDue(long now, int limit) {
        for (int call = 0; call < MAX_CALLS; call++) {
            assertTrue(store.hasChores(0, now), "a key is due, yet the store has no chores");
            List<Bytes> due = partition.due(now, limit);
            assertThat(due).hasSizeLessThanOrEqualTo(limit);
            if (!due.isEmpty()) {
                return due;
            }
        }
        throw new AssertionError("a key that is due was never given");
    }
}
