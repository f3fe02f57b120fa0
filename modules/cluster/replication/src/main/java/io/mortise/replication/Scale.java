package io.mortise.replication;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Converts between the journal's positions and the stream's offsets. The stream has all the journal's bytes, and between
 * them others, such as pings; so an offset is its position plus a lead that grows at each of those. Only the newest
 * steps are remembered. Before them it errs on the safe side: a write seems to lie later in the stream than it does.
 */
final class Scale {

    private static final int MOST_STEPS = 1024;

    /** The lead that holds up to and including each position. */
    private final NavigableMap<Long, Long> steps = new TreeMap<>();

    private long lead;

    Scale(long position, long offset) {
        this.lead = offset - position;
    }

    /** Notes that many bytes, which the stream has after the position and the journal has not. */
    void insert(long position, int length) {
        steps.putIfAbsent(position, lead);
        lead += length;
        if (steps.size() > MOST_STEPS) {
            steps.pollFirstEntry();
        }
    }

    /** The offset that a replica has to reach to have the journal up to the position. */
    long offsetOf(long position) {
        Map.Entry<Long, Long> step = steps.ceilingEntry(position);
        return position + (step == null ? lead : step.getValue());
    }

    /** The position up to which a replica at the offset has the journal. */
    long positionAt(long offset) {
        long position = offset - lead;
        for (Map.Entry<Long, Long> step : steps.descendingMap().entrySet()) {
            if (position > step.getKey()) {
                break;
            }
            position = Math.min(step.getKey(), offset - step.getValue());
        }
        return position;
    }
}
