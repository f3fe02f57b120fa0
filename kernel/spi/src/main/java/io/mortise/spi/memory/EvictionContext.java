package io.mortise.spi.memory;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.Key;
import java.util.List;
import java.util.random.RandomGenerator;

/** The data as an {@link EvictionPolicy} sees it. It is valid during one call of the policy, while no command runs. */
public interface EvictionContext {

    /** See {@link Memory#bytesUsed()}. */
    long bytesUsed();

    /** The part of {@link #bytesUsed()} that is on the Java heap. */
    long bytesOnHeap();

    /** The number of databases. */
    int databaseCount();

    /** Returns a database's partitions, for reading only. The list may be empty if the database has never had a key. */
    List<Partition> partitions(int database);

    /** The key with that name. */
    Key key(Bytes name);

    /**
     * Returns a score that is higher for a better victim: the idle time in seconds or, under LFU, the negated
     * frequency.
     */
    int evictionScore(Entry entry);

    /** A source of random numbers for this thread. */
    RandomGenerator random();

    /** Evicts the key. Returns about how many bytes that frees, or 0 if the key does not exist. */
    long evict(int database, Bytes name);
}
