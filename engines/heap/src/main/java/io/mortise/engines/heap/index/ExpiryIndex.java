package io.mortise.engines.heap.index;

import io.mortise.api.value.Expiry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The records of a partition that expire, as pairs of a time and the key's {@linkplain KeyPointer#position position},
 * in that order. A position stays the same when its record moves. A pair may be there more than once.
 *
 * <p>The pairs lie in short sorted runs. A pair is found by its value, so records need no pointer back, and it is removed
 * as soon as it is out of date. A negative time stands for none, and is not held.
 */
public final class ExpiryIndex {

    private static final int RUN_PAIRS = 256;

    /** A run is empty only if it is the only run. */
    private final List<Run> runs = new ArrayList<>();

    private long size;
    private volatile long earliest = Expiry.NEVER;

    public long size() {
        return size;
    }

    /** An estimate, for runs that are three quarters full. */
    public long bytesUsed() {
        return size * 2 * Long.BYTES * 4 / 3;
    }

    /** Whether a time has passed. Safe on any thread. */
    public boolean hasDue(long now) {
        return Expiry.hasPassed(earliest, now);
    }

    public void add(long time, long position) {
        if (time < 0) {
            return;
        }
        if (runs.isEmpty()) {
            runs.add(new Run(new long[4], 0));
        }
        int index = placeOf(time, position);
        Run run = runs.get(index);
        if (run.count == RUN_PAIRS) {
            // Times mostly arrive in order, so the last run is left nearly full.
            runs.add(index + 1, run.splitOff(index == runs.size() - 1 ? RUN_PAIRS / 8 : RUN_PAIRS / 2));
            run = runs.get(placeOf(time, position));
        }
        run.add(time, position);
        size++;
        if (size == 1 || time < earliest) {
            earliest = time;
        }
    }

    /** Removes a pair that was added. */
    public void remove(long time, long position) {
        if (time < 0) {
            return;
        }
        int index = placeOf(time, position);
        runs.get(index).remove(time, position);
        size--;
        if (!mergeWithNext(index)) {
            mergeWithNext(index - 1);
        }
        if (time == earliest) {
            earliest = size == 0 ? Expiry.NEVER : runs.get(0).time(0);
        }
    }

    /** Visits at most {@code limit} different pairs whose time has passed, the earliest first. */
    public void visitDue(long now, int limit, PairVisitor visitor) {
        int remaining = limit;
        long lastTime = Expiry.NEVER;
        long lastPosition = 0;
        for (Run run : runs) {
            for (int index = 0; index < run.count; index++) {
                if (run.compare(index, lastTime, lastPosition) == 0) {
                    continue;
                }
                if (remaining-- <= 0 || !Expiry.hasPassed(run.time(index), now)) {
                    return;
                }
                lastTime = run.time(index);
                lastPosition = run.position(index);
                visitor.visit(lastTime, lastPosition);
            }
        }
    }

    /** The last run that does not start after the pair, or else the first. */
    private int placeOf(long time, long position) {
        int low = 0;
        int high = runs.size() - 1;
        int middle = high;
        while (low < high) {
            if (runs.get(middle).compare(0, time, position) <= 0) {
                low = middle;
            } else {
                high = middle - 1;
            }
            middle = (low + high + 1) >>> 1;
        }
        return low;
    }

    private boolean mergeWithNext(int index) {
        if (index < 0 || index + 1 >= runs.size()) {
            return false;
        }
        Run run = runs.get(index);
        Run next = runs.get(index + 1);
        if (run.count == 0 || next.count == 0) {
            runs.remove(run.count == 0 ? index : index + 1);
        } else if (run.count + next.count <= RUN_PAIRS * 3 / 4) {
            run.append(next);
            runs.remove(index + 1);
        } else {
            return false;
        }
        return true;
    }

    /** Takes a pair. */
    @FunctionalInterface
    public interface PairVisitor {
        void visit(long time, long position);
    }

    private static final class Run {

        private long[] pairs;
        private int count;

        Run(long[] pairs, int count) {
            this.pairs = pairs;
            this.count = count;
        }

        long time(int index) {
            return pairs[2 * index];
        }

        long position(int index) {
            return pairs[2 * index + 1];
        }

        int compare(int index, long time, long position) {
            return time(index) != time ? Long.compare(time(index), time) : Long.compare(position(index), position);
        }

        void add(long time, long position) {
            reserve(count + 1);
            int at = 2 * seek(time, position);
            System.arraycopy(pairs, at, pairs, at + 2, 2 * count - at);
            pairs[at] = time;
            pairs[at + 1] = position;
            count++;
        }

        void remove(long time, long position) {
            int at = 2 * seek(time, position);
            count--;
            System.arraycopy(pairs, at + 2, pairs, at, 2 * count - at);
        }

        /** Moves that many pairs from the end into a new run. */
        Run splitOff(int moved) {
            Run upper = new Run(Arrays.copyOfRange(pairs, 2 * (count - moved), 2 * count), moved);
            count -= moved;
            return upper;
        }

        void append(Run next) {
            reserve(count + next.count);
            System.arraycopy(next.pairs, 0, pairs, 2 * count, 2 * next.count);
            count += next.count;
        }

        private void reserve(int wanted) {
            if (2 * wanted > pairs.length) {
                pairs = Arrays.copyOf(pairs, 2 * Math.min(RUN_PAIRS, 2 * wanted));
            }
        }

        /** The index of the first pair that is not before the given one. */
        private int seek(long time, long position) {
            int low = 0;
            int high = count;
            int middle = high - 1;
            while (low < high) {
                if (compare(middle, time, position) < 0) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
                middle = (low + high) >>> 1;
            }
            return low;
        }
    }
}
