package io.mortise.testkit.engine;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import org.junit.jupiter.api.Test;

/** Moving a value to another key, partition or store. */
abstract class AdoptionConformance extends ConformanceFixture {

    private static final long TIME = 1_800_000_000_000L;

    AdoptionConformance(EngineUnderTest subject) {
        super(subject);
    }

    @Test
    void aValueMovesWithinItsPartition() {
        assertMoves(store, 1);
    }

    @Test
    void aValueMovesBetweenPartitions() {
        assertMoves(open(4), 4);
    }

    @Test
    void aValueOutlivesTheStoreThatItCameFrom() {
        forEachForm((type, size) -> {
            Key key = key(type + ":" + size);
            Store source = open(1);
            ValueModel<?> model = ValueModels.of(type, seeded, Elements.ANY);
            Entry entry = source.partition(0).create(key, type);
            model.growTo(size, entry.value());
            partition.adopt(key, entry);
            assertEquals(0, source.partition(0).size());
            checkInvariants();
            close(source);
            model.churn(20, find(key).value());
            model.verify(find(key).value());
            assertEquals(Expiry.NEVER, find(key).expiresAt());
        });
    }

    private void assertMoves(Store within, int partitions) {
        forEachForm((type, size) -> {
            Key key = key("first");
            ValueModel<?> model = ValueModels.of(type, seeded, Elements.SHORT);
            Entry entry = within.partition(key.partition(partitions)).create(key, type);
            model.growTo(size, entry.value());
            entry.setExpiresAt(TIME);
            for (int length : new int[] {1, 300, 0, 70_000, 12}) {
                Key target = key(seeded.bytes(length));
                Partition from = within.partition(key.partition(partitions));
                Partition to = within.partition(target.partition(partitions));
                move(from, key, to, target, model);
                key = target;
            }
            requireNonNull(within.partition(key.partition(partitions)).find(key))
                    .delete();
        });
    }

    private void move(Partition from, Key key, Partition to, Key target, ValueModel<?> model) {
        Entry source = requireNonNull(from.find(key));
        ValueType type = source.type();
        source.setMarked(true);
        Entry adopted = to.adopt(target, source);
        assertEquals(target.name(), adopted.name());
        assertEquals(type, adopted.type());
        assertEquals(TIME, adopted.expiresAt());
        assertFalse(adopted.isMarked());
        assertNull(from.find(key));
        assertEquals(1, to.size());
        assertEquals(1, to.expiringSize());
        model.churn(5, adopted.value());
        model.verify(requireNonNull(to.find(target)).value());
        checkInvariants();
    }
}
