package io.mortise.api.memory;

import io.mortise.api.bytes.Bytes;
import java.util.List;

/** The keys of all databases, for the length of one {@linkplain Governor#review review}. */
public interface Census {

    /** See {@link Memory#bytesUsed()}. */
    long bytesUsed();

    /** The part of {@link #bytesUsed()} that is on the Java heap. */
    long bytesOnHeap();

    /** That many random keys, perhaps with repeats, or none if there is no such key. The list may be changed. */
    List<Candidate> sample(int count, boolean expiringOnly);

    /** Deletes the key as evicted, and returns about how many bytes that frees: 0 if it has gone already. */
    long evict(Candidate candidate);

    /**
     * A key that could be evicted.
     *
     * @param coldness the seconds since its last use or, while uses are counted, the negative of its count
     */
    record Candidate(int database, Bytes name, int coldness, long expiresAt) {}
}
