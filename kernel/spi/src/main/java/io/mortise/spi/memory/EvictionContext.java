package io.mortise.spi.memory;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.Key;
import java.util.List;
import java.util.random.RandomGenerator;

/** What an {@link EvictionPolicy} may see and do during one review. No command runs meanwhile. */
public interface EvictionContext {

    /** See {@link Memory#bytesUsed()}. */
    long bytesUsed();

    /** The part of {@link #bytesUsed()} that is on the Java heap. */
    long bytesOnHeap();

    /** The number of databases. */
    int databaseCount();

    /** The partitions of a database, for reading. A database that has never had a key may have none. */
    List<Partition> partitions(int database);

    /** The key with that name. */
    Key key(Bytes name);

    /** The seconds since the entry was last used or, while uses are counted, the negative of its count. */
    int evictionScore(Entry entry);

    /** A source of random numbers for this thread. */
    RandomGenerator random();

    /** Deletes the key as evicted, and returns about how many bytes that frees: 0 if the key does not exist. */
    long evict(int database, Bytes name);
}
