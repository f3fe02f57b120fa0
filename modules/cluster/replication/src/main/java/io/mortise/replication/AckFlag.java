package io.mortise.replication;

/**
 * What a replica says about itself after the offset in {@code REPLCONF ACK}, each as its name and a 1. A primary ignores
 * the flags that it does not know.
 */
enum AckFlag {
    /** In a cluster: the replica's files do not hold its data, so it cannot be in the in-sync set. */
    UNSAVED,
    /** The replica is shutting down, and is to leave the in-sync set. */
    STOPPING,
    /** Under Sentinel: the replica could be promoted, and follows the primary that the sentinels name. */
    ELIGIBLE
}
