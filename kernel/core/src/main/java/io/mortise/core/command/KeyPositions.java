package io.mortise.core.command;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.KeyFinder;
import io.mortise.core.lock.ThreadLocks;
import io.mortise.core.store.HashSlot;
import io.mortise.core.store.KeyHasher;

/** The positions of a request's keys, with the slot and the hash of each. */
final class KeyPositions {

    /** Two numbers for each argument: the slot plus one, or 0 if the argument is no key; and the hash. */
    private final long[] slotsAndHashes;

    private long partitions;

    KeyPositions(Arguments request, KeyFinder finder, KeyHasher hasher) {
        slotsAndHashes = new long[2 * request.count()];
        finder.find(request, position -> add(position, request.bytes(position), hasher));
    }

    boolean contains(int position) {
        return position < slotsAndHashes.length / 2 && slotsAndHashes[2 * position] != 0;
    }

    int slot(int position) {
        return (int) slotsAndHashes[2 * position] - 1;
    }

    long hash(int position) {
        return slotsAndHashes[2 * position + 1];
    }

    /** The partitions of the keys, with one bit for each. */
    long partitions() {
        return partitions;
    }

    private void add(int position, Bytes name, KeyHasher hasher) {
        int slot = HashSlot.of(name);
        slotsAndHashes[2 * position] = slot + 1L;
        slotsAndHashes[2 * position + 1] = hasher.hash(name, slot);
        partitions |= ThreadLocks.partitionOf(slot);
    }
}
