package io.mortise.spi.statistics;

import io.mortise.api.Extension;

/** The kernel's counters. Reading them stops no command, so a figure may lag by a moment. */
public interface ServerStatistics {

    /** The count since the start, or since the statistics were last reset. Thread-safe. */
    long total(Counter counter);

    /** How many bytes a second were read from clients recently. Thread-safe. */
    double inputBytesPerSecond();

    /** How many bytes a second were sent to clients recently. Thread-safe. */
    double outputBytesPerSecond();

    /** The counts of one database. Call it in {@link Extension#report}. */
    DatabaseStatistics database(int index);

    /**
     * The mean time to live, in milliseconds, of a few random keys of the database; or 0 if none of them expires. Call
     * it in {@link Extension#report}.
     */
    long averageTimeToLive(int database);

    /**
     * The counts of one database.
     *
     * @param keys all keys, including expired ones that have not been deleted yet
     * @param expiringKeys the keys with an expiry time
     * @param watchedKeys the keys that some client watches
     * @param blockingKeys the keys on which some client is blocked
     * @param blockingKeysOnDelete those of them whose deletion wakes a client
     * @param unreclaimedValues deleted values whose space has not been freed yet
     */
    record DatabaseStatistics(
            long keys,
            long expiringKeys,
            long watchedKeys,
            long blockingKeys,
            long blockingKeysOnDelete,
            long unreclaimedValues) {}
}
