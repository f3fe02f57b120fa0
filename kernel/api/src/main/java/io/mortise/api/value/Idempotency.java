package io.mortise.api.value;

/**
 * The limits and counters with which a stream detects that a producer has sent a message twice.
 *
 * @param durationSeconds how long a message is remembered, from the time in its entry's ID
 * @param maxSize the most messages that are remembered for each producer
 * @param added how many messages were ever remembered
 * @param duplicates how many duplicates were detected
 */
public record Idempotency(long durationSeconds, long maxSize, long added, long duplicates) {
    /** Redis's default limits, with nothing counted. */
    public static final Idempotency DEFAULT = new Idempotency(100, 100, 0, 0);

    /** Whether the two limits equal the other's. */
    public boolean hasLimitsOf(Idempotency other) {
        return durationSeconds == other.durationSeconds && maxSize == other.maxSize;
    }

    /** Whether the message of the entry with that ID is too old to be remembered at that time, in Unix milliseconds. */
    public boolean hasExpired(StreamId id, long now) {
        return id.millis() >= 0 && id.millis() <= now - durationSeconds * 1000;
    }
}
