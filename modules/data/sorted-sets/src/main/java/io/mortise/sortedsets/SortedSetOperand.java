package io.mortise.sortedsets;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.SortedSetValue;
import java.util.function.ObjDoubleConsumer;

/** One input of a union, intersection or difference: a sorted set, or a set whose members all score 1. */
interface SortedSetOperand {
    long size();

    /** The member's score, or NaN if it is absent. */
    double score(Bytes member);

    void forEach(ObjDoubleConsumer<Bytes> visitor);

    /** See {@link SetValue#scan}. */
    long scan(long cursor, int count, ObjDoubleConsumer<Bytes> visitor);

    /**
     * Opens the key as a sorted set first. A missing key then costs one lookup, and raises one {@code keymiss} event.
     */
    static SortedSetOperand of(Keyspace keyspace, Key key) {
        try {
            return new Sorted(keyspace.sortedSet(key));
        } catch (CommandException wrongType) {
            return new Plain(keyspace.members(key));
        }
    }

    /** A sorted set. */
    record Sorted(SortedSetValue set) implements SortedSetOperand {
        @Override
        public long size() {
            return set.size();
        }

        @Override
        public double score(Bytes member) {
            return set.score(member);
        }

        @Override
        public void forEach(ObjDoubleConsumer<Bytes> visitor) {
            set.forEach(visitor);
        }

        @Override
        public long scan(long cursor, int count, ObjDoubleConsumer<Bytes> visitor) {
            return set.scan(cursor, count, visitor);
        }
    }

    /** A set. */
    record Plain(SetValue set) implements SortedSetOperand {
        @Override
        public long size() {
            return set.size();
        }

        @Override
        public double score(Bytes member) {
            return set.contains(member) ? 1 : Double.NaN;
        }

        @Override
        public void forEach(ObjDoubleConsumer<Bytes> visitor) {
            set.forEach(member -> visitor.accept(member, 1));
        }

        @Override
        public long scan(long cursor, int count, ObjDoubleConsumer<Bytes> visitor) {
            return set.scan(cursor, count, member -> visitor.accept(member, 1));
        }
    }
}
