package io.mortise.core.keyspace;

import io.mortise.api.keyspace.Key;
import io.mortise.core.lock.PartitionLocks;
import java.util.function.Predicate;

/** A numbered database. Watches and waiting clients belong to the number; the contents come and go under the gate. */
public final class Database {

    /** About what a database takes with no key in it: its locks, and its tables of partitions, watches and waiters. */
    static final int OVERHEAD = PartitionLocks.BYTES + 1024;

    final int index;
    final Watches watches = new Watches();
    final WaitQueues waiting = new WaitQueues();

    private volatile Contents contents;

    Database(int index, Contents contents) {
        this.index = index;
        this.contents = contents;
    }

    public int index() {
        return index;
    }

    public Contents contents() {
        return contents;
    }

    public Watches watches() {
        return watches;
    }

    public WaitQueues waiting() {
        return waiting;
    }

    /** Takes other contents with no word to watchers, as when they hold the same. */
    void replace(Contents replacement) {
        Contents old = contents;
        contents = replacement;
        old.discard();
    }

    void clear(Databases databases) {
        Contents old = contents;
        if (old.wasEverFilled()) {
            contents = databases.open(old.engine);
            watches.breakWhere(old::has);
            old.discard();
        }
    }

    void swapWith(Database other) {
        Contents mine = contents;
        Contents theirs = other.contents;
        contents = theirs;
        other.contents = mine;
        Predicate<Key> inEither = key -> mine.has(key) || theirs.has(key);
        watches.breakWhere(inEither);
        other.watches.breakWhere(inEither);
    }
}
