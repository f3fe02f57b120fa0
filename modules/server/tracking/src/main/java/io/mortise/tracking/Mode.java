package io.mortise.tracking;

/** Which keys a tracking client is told about. */
enum Mode {
    /** Those that it has read. */
    DEFAULT,
    /** Those that it has read right after {@code CLIENT CACHING YES}. */
    OPTIN,
    /** Those that it has read, except right after {@code CLIENT CACHING NO}. */
    OPTOUT,
    /** Those that start with one of its prefixes, read or not. */
    BCAST
}
