package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;

/** The id of a stream's entry: two unsigned numbers, by which entries are ordered. */
public record StreamId(long millis, long sequence) implements Comparable<StreamId> {
    /** {@code 0-0}, which no entry has. */
    public static final StreamId MIN = new StreamId(0, 0);

    /** The greatest ID. */
    public static final StreamId MAX = new StreamId(-1, -1);

    /** The id just above this one. After {@link #MAX} comes {@link #MIN}. */
    public StreamId next() {
        return new StreamId(sequence == -1 ? millis + 1 : millis, sequence + 1);
    }

    /** The id just below this one. Before {@link #MIN} comes {@link #MAX}. */
    public StreamId previous() {
        return new StreamId(sequence == 0 ? millis - 1 : millis, sequence - 1);
    }

    /** Whether this ID is greater than the other. */
    public boolean isAfter(StreamId other) {
        return compareTo(other) > 0;
    }

    /** Whether this ID is less than the other. */
    public boolean isBefore(StreamId other) {
        return compareTo(other) < 0;
    }

    @Override
    public int compareTo(StreamId other) {
        return millis != other.millis
                ? Long.compareUnsigned(millis, other.millis)
                : Long.compareUnsigned(sequence, other.sequence);
    }

    /** The id as clients see it. */
    public Bytes toBytes() {
        if (millis < 0 || sequence < 0) {
            return Bytes.of(toString());
        }
        byte[] text = new byte[2 * Numbers.MAX_DIGITS];
        int dash = Numbers.writeDigits(millis, text, 0);
        text[dash] = '-';
        return Bytes.wrap(text, 0, Numbers.writeDigits(sequence, text, dash + 1));
    }

    @Override
    public String toString() {
        return Long.toUnsignedString(millis) + "-" + Long.toUnsignedString(sequence);
    }
}
