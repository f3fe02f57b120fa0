package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;

/** Reads an RDB to its end without loading it. It holds the names of all keys, to find one that appears twice. */
public final class RdbChecker {

    private RdbChecker() {}

    /**
     * Checks everything that loading would.
     *
     * @throws RdbException if the data is damaged or not supported
     */
    public static Summary check(RdbReader reader) throws IOException {
        CountingSink counts = read(reader, new CountingSink(true));
        return new Summary(counts.keyCount, counts.expiringKeys, counts.libraries.size());
    }

    /**
     * Like {@link #check}, but misses a key or element that appears twice, and so needs no memory for names.
     *
     * @return the number of keys
     */
    public static long skim(RdbReader reader) throws IOException {
        return read(reader, new CountingSink(false)).keyCount;
    }

    private static CountingSink read(RdbReader reader, CountingSink counts) throws IOException {
        boolean more = true;
        while (more) {
            more = reader.advance(counts);
        }
        return counts;
    }

    /** What a valid RDB holds. */
    public record Summary(long keys, long expiringKeys, int libraries) {}

    private record DatabaseKey(int database, Bytes name) implements Comparable<DatabaseKey> {

        /** Keeps a hash set quick when names collide. */
        @Override
        public int compareTo(DatabaseKey other) {
            return database != other.database ? Integer.compare(database, other.database) : name.compareTo(other.name);
        }
    }

    private static final class CountingSink extends ValueChecker implements RdbSink {

        private final Set<DatabaseKey> keys = new HashSet<>();
        private final Set<String> libraries = new HashSet<>();
        private int database;
        private long keyCount;
        private long expiringKeys;

        CountingSink(boolean holdsNames) {
            super(holdsNames, DataTypes.NONE);
        }

        @Override
        public boolean select(int selected) {
            database = selected;
            return true;
        }

        @Override
        public boolean library(String name, Bytes source) {
            return libraries.add(name);
        }

        @Override
        public boolean beginKey(Bytes name, ValueType type, long expiresAt) {
            keyCount++;
            expiringKeys += expiresAt == Expiry.NEVER ? 0 : 1;
            return !holdsNames || keys.add(new DatabaseKey(database, name.copy()));
        }

        @Override
        public void endKey() {
            reset();
        }
    }
}
