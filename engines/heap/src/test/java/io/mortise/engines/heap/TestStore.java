package io.mortise.engines.heap;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.StoreContext;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ValueType;
import java.nio.file.Path;
import java.util.SplittableRandom;

/** A store of its own engine, with keys that are known by number. */
final class TestStore {

    static final int PARTITIONS = 16;

    final HeapEngine engine = new HeapEngine();
    final HeapStore store = (HeapStore) engine.open(new StoreContext(PARTITIONS, TestStore::hash, Path.of("")));

    /** A key with a 16-byte name. */
    static Key key(int number) {
        Bytes name = Bytes.of(1_000_000_000_000_000L + number);
        return new Key(name, number % Key.SLOTS, hash(name.array(), 0, name.length()));
    }

    void set(String setting, Object value) {
        engine.settings().stream()
                .filter(candidate -> candidate.name().equals(setting))
                .findFirst()
                .orElseThrow()
                .assign(value.toString());
    }

    Partition partitionOf(int number) {
        return store.partition(number % PARTITIONS);
    }

    Entry find(int number) {
        return partitionOf(number).find(key(number));
    }

    Entry create(int number, ValueType type) {
        return partitionOf(number).create(key(number), type);
    }

    void put(int number, Bytes value, long expiresAt) {
        Entry entry = find(number);
        if (entry == null) {
            partitionOf(number).createString(key(number), value, expiresAt);
        } else {
            entry.setString(value, expiresAt);
        }
    }

    /** Tidies until no partition asks for more. */
    void tidy() {
        for (boolean again = true; again; ) {
            again = false;
            for (int index = 0; index < PARTITIONS; index++) {
                if (store.hasChores(index, 0)) {
                    store.partition(index).tidy();
                    again = true;
                }
            }
        }
    }

    void checkInvariants() {
        Invariants.check(store);
    }

    private static long hash(byte[] array, int offset, int length) {
        long folded = length;
        for (int index = offset; index < offset + length; index++) {
            folded = folded * 1_000_003 + array[index];
        }
        return new SplittableRandom(folded).nextLong();
    }
}
