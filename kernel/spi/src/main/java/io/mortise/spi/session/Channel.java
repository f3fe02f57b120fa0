package io.mortise.spi.session;

import io.mortise.api.bytes.Bytes;

/**
 * What a client publishes on or subscribes to.
 *
 * @param isPattern whether the name is a glob that stands for many channels
 */
public record Channel(Bytes name, boolean isPattern) {}
