package io.mortise.replication;

import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Converts between journal positions and replication offsets. The stream holds all the journal's bytes, and extra bytes
 * between them, such as pings. So an offset is the position plus a lead, which grows with each insertion. Only the
 * newest insertions are remembered. For older positions the result errs on the safe side: a write appears later in the
 * stream than it is.
 */
final class OffsetMapping {

    private static final int MAX_STEPS = 1024;

    /** The lead that holds up to and including each position. */
    private final NavigableMap<Long, Long> steps = new TreeMap<>();

    private long lead;

    OffsetMapping(long position, long offset) {
        this.lead = offset - position;
    }

    /** Records that the stream has that many extra bytes after the position. */
    void insert(long position, int length) {
        steps.putIfAbsent(position, lead);
        lead += length;
        if (steps.size() > MAX_STEPS) {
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
