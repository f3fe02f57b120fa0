package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import java.util.Comparator;

/**
 * A stream entry that was delivered to a consumer and is not acknowledged yet.
 *
 * @param consumer the owner, or empty if the entry {@linkplain #isReleased is released}
 * @param deliveredAt the time of the last delivery, in Unix milliseconds. For a released entry it is a number far below
 *     zero, which rises in the order of the releases.
 * @param deliveries the number of deliveries
 */
public record PendingEntry(StreamId id, Bytes consumer, long deliveredAt, long deliveries) {
    /** The {@code deliveredAt} of the first entry that a group releases. */
    public static final long FIRST_RELEASE = Long.MIN_VALUE;

    /** The order in which entries are claimed: the released ones first, and then those that have been idle longest. */
    public static final Comparator<PendingEntry> BY_DELIVERY =
            Comparator.comparingLong(PendingEntry::deliveredAt).thenComparing(PendingEntry::id);

    /** Whether the entry was given back with {@code XNACK}, so that no consumer owns it. */
    public boolean isReleased() {
        return deliveredAt < FIRST_RELEASE / 2;
    }
}
