package io.mortise.spi.session;

import io.mortise.api.bytes.Bytes;

/**
 * A Pub/Sub channel or pattern.
 *
 * @param isPattern whether the name is a glob pattern
 */
public record Channel(Bytes name, boolean isPattern) {}
