package io.mortise.api.keyspace;

/**
 * What {@code OBJECT} reports about a key.
 *
 * @param encoding Redis's name for the encoding that is closest to the engine's, such as {@code listpack}
 * @param use the seconds since the last access, or the access frequency if {@code isCounted}
 * @param isCounted whether an LFU eviction policy is active
 */
public record KeyDetails(String encoding, int use, boolean isCounted) {}
