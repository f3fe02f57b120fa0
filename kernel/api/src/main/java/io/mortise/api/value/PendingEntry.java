package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;

/**
 * A stream entry that was delivered to a consumer and is not acknowledged yet.
 *
 * @param deliveredAt the time of the last delivery, in Unix milliseconds
 * @param deliveries the number of deliveries
 */
public record PendingEntry(StreamId id, Bytes consumer, long deliveredAt, long deliveries) {}
