package io.mortise.core.store;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Hasher;
import io.mortise.api.keyspace.Key;
import io.mortise.core.lock.PartitionLocks;

/** Derives a key's slot and seeded hash. */
public final class KeyHasher implements Hasher {

    private static final int SLOT_BITS = Integer.numberOfTrailingZeros(Key.SLOTS / PartitionLocks.COUNT);

    private final boolean bySlot;
    private long seed;
    private Hasher64 komihash;

    /** With {@code bySlot}, a key's hash begins with its slot's number within its partition. */
    public KeyHasher(long seed, boolean bySlot) {
        this.bySlot = bySlot;
        this.seed = seed;
        this.komihash = Hashing.komihash5_0(seed);
    }

    public long seed() {
        return seed;
    }

    /** Changes the seed, before the threads that hash keys have started. */
    public void reseed(long kept) {
        seed = kept;
        komihash = Hashing.komihash5_0(kept);
    }

    public Key key(Bytes name) {
        int slot = HashSlot.of(name);
        return new Key(name, slot, hash(name, slot));
    }

    /** The {@linkplain Key#hash() hash of the key} with that name and slot. */
    public long hash(Bytes name, int slot) {
        long hash = hash(name);
        return bySlot ? firstPosition(slot) << Integer.SIZE | hash >>> SLOT_BITS : hash;
    }

    /** Where the slot's keys begin in their partition's walk. */
    public long firstPosition(int slot) {
        return bySlot ? (long) (slot / PartitionLocks.COUNT) << (Integer.SIZE - SLOT_BITS) : 0;
    }

    @Override
    public long keyHash(Bytes name) {
        return hash(name, HashSlot.of(name));
    }

    @Override
    public int slotBits() {
        return bySlot ? SLOT_BITS : 0;
    }

    @Override
    public long hash(byte[] array, int offset, int length) {
        return komihash.hashBytesToLong(array, offset, length);
    }
}
