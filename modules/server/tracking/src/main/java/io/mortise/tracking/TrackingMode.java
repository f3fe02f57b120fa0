package io.mortise.tracking;

/** Which keys a tracking client is told about. */
enum TrackingMode {
    /** The keys that it has read. */
    DEFAULT,
    /** The keys that it has read right after {@code CLIENT CACHING YES}. */
    OPTIN,
    /** The keys that it has read, except right after {@code CLIENT CACHING NO}. */
    OPTOUT,
    /** The keys that start with one of its prefixes, read or not. */
    BCAST
}
