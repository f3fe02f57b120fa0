package io.mortise.core.memory;

import io.mortise.api.engine.Entry;
import io.mortise.api.keyspace.KeyDetails;
import io.mortise.spi.memory.UseCounter;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** What an entry's usage means: the second of its last use, which wraps after 194 days, or a bundle's counter. */
public final class UsageTracker {

    /** No entry's usage, so that with a counter every use looks like a change. */
    private static final int COUNTING = -1;

    private volatile @Nullable UseCounter counter;
    private volatile boolean onlyWrites;
    private volatile long now;
    private volatile int current;

    public UsageTracker(long now) {
        tick(now);
    }

    public synchronized void count(@Nullable UseCounter chosen) {
        counter = chosen;
        tick(now);
    }

    /** Has the second be that of the last change to the entry, or again that of any use. */
    public void trackOnlyWrites(boolean wanted) {
        onlyWrites = wanted;
    }

    public synchronized void tick(long time) {
        now = time;
        int stamp = counter == null ? second() : COUNTING;
        if (current != stamp) {
            current = stamp;
        }
    }

    /** Whether one more use would leave the entry as it is. */
    public boolean isCurrent(Entry entry) {
        return entry.usage() == current;
    }

    public void created(Entry entry) {
        UseCounter counting = counter;
        entry.setUsage(counting == null ? second() : counting.created(now));
    }

    public void modified(Entry entry) {
        if (onlyWrites && counter == null) {
            entry.setUsage(second());
        }
    }

    public void used(Entry entry, RandomGenerator random) {
        if (onlyWrites) {
            return;
        }
        UseCounter counting = counter;
        int usage = counting == null ? second() : counting.used(entry.usage(), now, random);
        if (usage != entry.usage()) {
            entry.setUsage(usage);
        }
    }

    public KeyDetails details(Entry entry) {
        return new KeyDetails(entry.encoding(), Math.abs(coldness(entry)), counter != null);
    }

    public int coldness(Entry entry) {
        UseCounter counting = counter;
        return counting == null ? (second() - entry.usage()) & Entry.MAX_USAGE : -counting.count(entry.usage(), now);
    }

    /** It goes back at most half the clock's range, so that the key does not soon wrap around to look fresh. */
    public void setIdleSeconds(Entry entry, long seconds) {
        if (counter == null) {
            entry.setUsage((second() - (int) Math.min(seconds, Entry.MAX_USAGE / 2)) & Entry.MAX_USAGE);
        }
    }

    public void setCount(Entry entry, int count) {
        UseCounter counting = counter;
        if (counting != null) {
            entry.setUsage(counting.usage(count, now));
        }
    }

    private int second() {
        return (int) (now / 1000) & Entry.MAX_USAGE;
    }
}
