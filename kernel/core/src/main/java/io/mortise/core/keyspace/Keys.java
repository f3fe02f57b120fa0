package io.mortise.core.keyspace;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Hasher;
import io.mortise.api.keyspace.Key;

/** Derives a key's slot and seeded hash. */
public final class Keys implements Hasher {

    private long seed;
    private Hasher64 komihash;

    public Keys(long seed) {
        this.seed = seed;
        this.komihash = Hashing.komihash5_0(seed);
    }

    long seed() {
        return seed;
    }

    /** Changes the seed, before the threads that hash keys have started. */
    void reseed(long kept) {
        seed = kept;
        komihash = Hashing.komihash5_0(kept);
    }

    public Key of(Bytes name) {
        return new Key(name, HashSlot.of(name), hash(name));
    }

    @Override
    public long hash(byte[] array, int offset, int length) {
        return komihash.hashBytesToLong(array, offset, length);
    }
}
