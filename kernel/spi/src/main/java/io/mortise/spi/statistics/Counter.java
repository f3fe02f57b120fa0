package io.mortise.spi.statistics;

/** An event that the kernel counts. Each has the name of its field in {@code INFO}. */
public enum Counter {
    TOTAL_CONNECTIONS_RECEIVED,
    TOTAL_COMMANDS_PROCESSED,
    TOTAL_NET_INPUT_BYTES,
    TOTAL_NET_OUTPUT_BYTES,
    EXPIRED_KEYS,
    EXPIRED_SUBKEYS,
    EVICTED_KEYS,
    EVICTED_CLIENTS,
    REJECTED_CONNECTIONS,
    CLIENT_QUERY_BUFFER_LIMIT_DISCONNECTIONS,
    CLIENT_OUTPUT_BUFFER_LIMIT_DISCONNECTIONS,
    KEYSPACE_HITS,
    KEYSPACE_MISSES,
    /** Changes to the data, except replayed ones. Saves are scheduled by it, so it is never reset. */
    KEYSPACE_CHANGES,
    TOTAL_READS_PROCESSED,
    TOTAL_WRITES_PROCESSED,
    /** The keys that flushes have dropped with their store, without visiting them. */
    LAZYFREED_OBJECTS
}
