package io.mortise.engines.heap;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.engines.heap.memory.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;

/** Checks that a store's indexes, counts, slots and overflow table agree with its records, so that nothing leaks. */
final class Invariants {

    private Invariants() {}

    static void check(Store store) {
        ((HeapStore) store).partitions().forEach(Invariants::checkPartition);
    }

    private static void checkPartition(HeapPartition partition) {
        List<HeapEntry> entries = new ArrayList<>();
        partition.scan(0, Integer.MAX_VALUE, entry -> entries.add((HeapEntry) entry));

        assertThat(partition.size()).as("keys").isEqualTo(entries.size());
        assertThat(entries).as("keys that are found").allMatch(entry -> isFound(partition, entry.name()));
        assertThat(entries).as("field deadlines").allMatch(entry -> entry.fieldDeadline() == firstFieldTime(entry));
        assertThat(partition.expiringSize())
                .as("keys that expire")
                .isEqualTo(entries.stream()
                        .filter(entry -> entry.expiresAt() != Expiry.NEVER)
                        .count());
        assertThat(partition.arena().usedBytes())
                .as("bytes of slots")
                .isEqualTo(entries.stream()
                        .mapToLong(entry -> Arena.slotBytes(entry.recordLength()))
                        .sum());
        assertThat(partition.overflow().size())
                .as("overflow objects")
                .isEqualTo(entries.stream().mapToInt(Invariants::overflowCount).sum());
        checkDeadlines(partition, entries);
    }

    private static void checkDeadlines(HeapPartition partition, List<HeapEntry> entries) {
        List<HeapEntry> timed =
                entries.stream().filter(entry -> entry.deadline() >= 0).toList();
        assertThat(partition.expiryIndex().size()).as("deadlines").isEqualTo(timed.size());
        assertThat(partition.due(Long.MAX_VALUE, Integer.MAX_VALUE).stream()
                        .sorted()
                        .toList())
                .as("keys that ever fall due")
                .isEqualTo(timed.stream()
                        .filter(entry -> entry.deadline() < Long.MAX_VALUE)
                        .map(HeapEntry::name)
                        .sorted()
                        .toList());
    }

    private static boolean isFound(HeapPartition partition, Bytes name) {
        return partition.find(new Key(name, 0, partition.hasher().hash(name))) != null;
    }

    private static int overflowCount(HeapEntry entry) {
        return (entry.hasOverflowValue() ? 1 : 0) + (entry.name().array() == entry.slab() ? 0 : 1);
    }

    private static long firstFieldTime(HeapEntry entry) {
        LongStream.Builder times = LongStream.builder();
        if (entry.value() instanceof HashValue hash) {
            hash.forEach((field, value) -> times.add(hash.expiresAt(field)));
        }
        return times.build().filter(time -> time >= 0).min().orElse(Expiry.NEVER);
    }
}
