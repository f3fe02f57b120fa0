package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.SetValue;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;

/** A tree of distinct names with values: the fields of a hash, or the members of a set. In the compact form, the caller
 * chooses the order of the names, and a search reads them one by one. In the hashed form, each key is four bytes of the
 * name's hash followed by the name. That allows a search by key, and a cursor that stays valid through any change. */
final class MemberTree {

    private final BTree tree;
    private final Hasher hasher;
    private boolean hashed;

    MemberTree(BTree tree, Hasher hasher, boolean hashed) {
        this.tree = tree;
        this.hasher = hasher;
        this.hashed = hashed;
    }

    boolean isHashed() {
        return hashed;
    }

    long size() {
        return tree.size();
    }

    Bytes name(long rank) {
        Bytes key = tree.key(rank);
        return hashed ? key.slice(Integer.BYTES, key.length()) : key;
    }

    Bytes value(long rank) {
        return tree.value(rank);
    }

    /** The name's rank or, if it is absent, the complement of the rank at which to insert it. */
    long find(Bytes name) {
        if (hashed) {
            return tree.find(keyOf(name));
        }
        for (long rank = 0; rank < size(); rank++) {
            if (tree.key(rank).equals(name)) {
                return rank;
            }
        }
        return ~size();
    }

    /** Sets the value at a rank that {@link #find} has just given, or inserts the name there. */
    void put(long found, Bytes name, Bytes value) {
        if (found >= 0) {
            tree.setValue(found, value);
        } else {
            tree.insert(~found, hashed ? keyOf(name) : name, value);
        }
    }

    boolean remove(Bytes name) {
        long rank = find(name);
        if (rank >= 0) {
            tree.remove(rank, rank + 1);
        }
        return rank >= 0;
    }

    /** Changes to the hashed form for good. */
    void convertToHashed() {
        Map<Bytes, Bytes> all = new TreeMap<>();
        forEach(rank -> all.put(keyOf(name(rank)), value(rank)));
        tree.remove(0, size());
        hashed = true;
        all.forEach((key, value) -> tree.insert(size(), key, value));
    }

    Bytes randomName(RandomGenerator random) {
        return name(random.nextLong(size()));
    }

    /** Visits every rank. */
    void forEach(LongConsumer visitor) {
        for (long rank = 0; rank < size(); rank++) {
            visitor.accept(rank);
        }
    }

    /** Visits some ranks, as {@link SetValue#scan} describes. The cursor is the hash to go on from. */
    long scan(long cursor, int count, LongConsumer visitor) {
        if (!hashed) {
            forEach(visitor);
            return 0;
        }
        long first = tree.countBelow(key((int) cursor, Bytes.EMPTY));
        long previous = -1;
        for (long rank = first; rank < size(); rank++) {
            long hash = Integer.toUnsignedLong(BigEndian.buffer(tree.key(rank)).getInt());
            if (rank - first >= Math.max(count, 1) && hash != previous) {
                return hash;
            }
            visitor.accept(rank);
            previous = hash;
        }
        return 0;
    }

    private Bytes keyOf(Bytes name) {
        return key((int) hasher.hash(name), name);
    }

    private static Bytes key(int hash, Bytes name) {
        ByteBuffer key = ByteBuffer.allocate(Integer.BYTES + name.length()).putInt(hash);
        return Bytes.wrap(BigEndian.put(key, name).array());
    }
}
