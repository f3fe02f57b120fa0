package io.mortise.api.keyspace;

/**
 * How a key is stored and used.
 *
 * @param encoding Redis's name for the form that matches the engine's
 * @param idleSeconds the time since its last use
 */
public record KeyDetails(String encoding, long idleSeconds) {}
