package io.mortise.api.keyspace;

/**
 * How a key is stored and used.
 *
 * @param encoding Redis's name for the form that matches the engine's
 * @param use the seconds since its last use, or the count of its uses
 * @param isCounted whether {@code use} is a count, as it is under an LFU policy
 */
public record KeyDetails(String encoding, int use, boolean isCounted) {}
