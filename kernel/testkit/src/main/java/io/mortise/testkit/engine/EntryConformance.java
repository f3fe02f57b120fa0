package io.mortise.testkit.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Keys of all types, with their times, marks and usage, through random changes. */
abstract class EntryConformance extends ConformanceFixture {

    private final RandomPickMap<Expected> keys = new RandomPickMap<>();

    private static final class Expected {
        ValueType type;
        ValueModel<?> model;
        long expiresAt;
        int usage;
        boolean marked;

        Expected(ValueType type, ValueModel<?> model, long expiresAt) {
            this.type = type;
            this.model = model;
            this.expiresAt = expiresAt;
        }
    }

    EntryConformance(EngineUnderTest subject) {
        super(subject);
    }

    @ParameterizedTest(name = "colliding hashes: {0}")
    @ValueSource(booleans = {false, true})
    void keysMatchTheModelAsThePartitionGrowsAndShrinks(boolean colliding) {
        useStore(colliding ? seeded.collidingHasher() : seeded.hasher());
        for (int target : new int[] {20, 3000, 50, 600, 0}) {
            while (keys.size() != target) {
                if (keys.size() < target) {
                    add(key(Elements.ANY.next(seeded)));
                } else {
                    delete(key(seeded.oneOf(keys.names())));
                }
                changeAnyKey();
            }
            verifyAll();
            tidy();
            verifyAll();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aCreatedKeyIsEmptyUnmarkedAndWithoutATime(ValueType type) {
        Key key = key("key");
        partition.createString(key, Bytes.of("earlier"), 5).setMarked(true);
        find(key).delete();
        Expected expected = new Expected(type, ValueModels.of(type, seeded, Elements.SHORT), Expiry.NEVER);
        Entry entry = partition.create(key, type);
        entry.setUsage(0);
        verify(key, expected, entry);
        verify(key, expected, find(key));
    }

    @Test
    void aStringReplacesAnyValueAndKeepsMarkAndUsage() {
        forEachForm((type, size) -> {
            Key key = key(type + ":" + size);
            create(key, type, Elements.SHORT, size);
            Entry entry = find(key);
            Expected expected = new Expected(type, ValueModels.of(type, seeded, Elements.SHORT), Expiry.NEVER);
            expected.marked = true;
            expected.usage = Entry.MAX_USAGE;
            entry.setMarked(true);
            entry.setUsage(Entry.MAX_USAGE);
            for (int length : new int[] {5, 200_000, 200_000, 0, 3000}) {
                setString(entry, expected, seeded.bytes(length));
                verify(key, expected, entry);
                verify(key, expected, find(key));
            }
        });
    }

    @Test
    void namesAndStringsAreCopied() {
        for (int length : new int[] {10, 200_000}) {
            byte[] given = seeded.bytes(length).toArray();
            Bytes original = Bytes.wrap(given).copy();
            partition.createString(key(Bytes.wrap(given)), Bytes.wrap(given), Expiry.NEVER);
            Arrays.fill(given, (byte) 0);
            assertEquals(original, string(find(key(original))));
        }
    }

    private void add(Key key) {
        if (keys.get(key.name()) != null) {
            return;
        }
        assertNull(partition.find(key));
        Expected expected;
        if (seeded.oneIn(2)) {
            Bytes content = Elements.ANY.next(seeded);
            expected = new Expected(ValueType.STRING, StringModel.holding(content, seeded), anyTime());
            partition.createString(key, content, expected.expiresAt);
        } else {
            ValueType type = seeded.oneOf(List.of(ValueType.values()));
            Elements elements = seeded.oneOf(List.of(Elements.values()));
            expected = new Expected(type, create(key, type, elements, seeded.below(6)), Expiry.NEVER);
        }
        find(key).setUsage(0);
        keys.put(key.name(), expected);
    }

    private void delete(Key key) {
        find(key).delete();
        keys.remove(key.name());
        assertNull(partition.find(key));
    }

    private void changeAnyKey() {
        Key key = key(keys.likelyName(seeded, Elements.SHORT));
        Expected expected = keys.get(key.name());
        if (expected == null) {
            assertNull(partition.find(key));
            partition.tidy();
            return;
        }
        Entry entry = find(key);
        for (int changes = 1 + seeded.below(3); changes > 0; changes--) {
            change(entry, expected);
        }
        verify(key, expected, entry);
    }

    private void change(Entry entry, Expected expected) {
        switch (seeded.below(6)) {
            case 0 -> setString(entry, expected, Elements.ANY.next(seeded));
            case 1 -> {
                expected.expiresAt = anyTime();
                entry.setExpiresAt(expected.expiresAt);
            }
            case 2 -> {
                expected.usage = seeded.below(Entry.MAX_USAGE + 1);
                entry.setUsage(expected.usage);
            }
            case 3 -> {
                expected.marked = !expected.marked;
                entry.setMarked(expected.marked);
            }
            case 4 -> expected.model.growTo(expected.model.size() + 2, entry.value());
            default -> expected.model.shrinkTo(expected.model.size() / 2, entry.value());
        }
    }

    private void setString(Entry entry, Expected expected, Bytes content) {
        expected.type = ValueType.STRING;
        expected.model = StringModel.holding(content, seeded);
        expected.expiresAt = anyTime();
        entry.setString(content, expected.expiresAt);
    }

    private long anyTime() {
        return seeded.oneIn(2) ? Expiry.NEVER : seeded.random().nextLong() >>> (1 + seeded.below(Long.SIZE - 1));
    }

    private void verifyAll() {
        Map<Bytes, Expected> all = keys.copy();
        all.forEach((name, expected) -> verify(key(name), expected, find(key(name))));
        assertEquals(all.size(), partition.size());
        assertEquals(
                all.values().stream()
                        .filter(expected -> expected.expiresAt != Expiry.NEVER)
                        .count(),
                partition.expiringSize());
        checkInvariants();
    }

    private static void verify(Key key, Expected expected, Entry entry) {
        assertEquals(key.name(), entry.name());
        assertEquals(expected.type, entry.type());
        assertEquals(expected.expiresAt, entry.expiresAt());
        assertEquals(expected.usage, entry.usage());
        assertEquals(expected.marked, entry.isMarked());
        assertTrue(expected.model.encodings().contains(entry.encoding()), entry.encoding());
        expected.model.verify(entry.value());
    }
}
