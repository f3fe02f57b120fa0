package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;

/**
 * A member of a {@link ConsumerGroup}. Times are in Unix milliseconds.
 *
 * @param seenAt when it last tried to read or claim
 * @param activeAt when it last got an entry, or {@link #NEVER_ACTIVE}
 */
public record StreamConsumer(Bytes name, long seenAt, long activeAt) {
    /** The value of {@code activeAt} for a consumer that has never received an entry. */
    public static final long NEVER_ACTIVE = -1;
}
