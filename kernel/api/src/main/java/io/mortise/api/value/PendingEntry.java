package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;

/**
 * An entry that a consumer got and has not acknowledged.
 *
 * @param deliveredAt when it was last delivered, in Unix milliseconds
 * @param deliveries how often it was delivered
 */
public record PendingEntry(StreamId id, Bytes consumer, long deliveredAt, long deliveries) {}
