package io.mortise.admin;

import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import java.util.List;

/**
 * The first key, last key and step, which clients that predate key specs read from {@code COMMAND INFO}.
 *
 * @param first the first key's position, or 0 if none is fixed
 * @param last the last key's position, counted from the end if negative
 * @param step the distance between keys
 * @param movable whether there may be keys outside the range
 */
record KeyRange(int first, int last, int step, boolean movable) {

    /** Merges the key specs for as long as their positions are consecutive. */
    static KeyRange of(List<KeySpec> specs) {
        KeyRange joined = new KeyRange(0, 0, 0, false);
        for (KeySpec spec : specs) {
            joined = joined.plus(spec);
        }
        return joined;
    }

    private KeyRange plus(KeySpec spec) {
        if (spec.begin() instanceof KeySpec.Index start && spec.find() instanceof KeySpec.Range range) {
            int end = range.last() < 0 ? range.last() : start.position() + range.last();
            boolean misses = movable || spec.flags().contains(KeyFlag.INCOMPLETE);
            if (first == 0) {
                return new KeyRange(start.position(), end, range.step(), misses);
            }
            if (step == 1 && range.step() == 1 && start.position() == last + 1) {
                return new KeyRange(first, end, step, misses);
            }
        }
        return new KeyRange(first, last, step, true);
    }
}
