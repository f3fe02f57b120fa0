package io.mortise.persistence;

/** When the AOF is synced: before each reply, once a second, or when the operating system likes. */
enum SyncPolicy {
    EVERYSEC,
    ALWAYS,
    NO
}
