package io.mortise.engines.heap.large;

import static io.mortise.engines.heap.large.InvariantChecks.require;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.LongUnaryOperator;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * The structure behind hashes, sets and sorted sets: records with distinct keys, each with a value and perhaps a number.
 *
 * <p>The records lie in a {@link RecordLog}, once. A {@link HashIndex} finds them by key, and a {@link RankTree} keeps
 * those with a number in order; both hold only addresses. An address is valid until the table is next changed.
 */
final class ElementTable implements RecordLog.MoveListener {

    static final long ABSENT = HashIndex.ABSENT;

    private static final int OVERHEAD = 350;

    /** Records that are popped one by one are prefetched this many at a time. */
    private static final int POPS_PREFETCHED = 16;

    private final Hasher hasher;
    private final LongUnaryOperator orderOf;
    private final Generations generations;
    private final RecordLog log;
    private final HashIndex index;

    private @Nullable RankTree tree;

    /** Whether the tree has been searched for a record since the last prefetch, so that the next keys will need it too. */
    private boolean searchesTree;

    /** A table whose numbers are ordered as they are. */
    ElementTable(Hasher hasher) {
        this(hasher, LongUnaryOperator.identity());
    }

    /** A table whose numbers are ordered by the function's result. */
    ElementTable(Hasher hasher, LongUnaryOperator orderOf) {
        this.hasher = hasher;
        this.orderOf = orderOf;
        this.generations = new Generations();
        this.log = new RecordLog();
        this.index = new HashIndex(generations);
    }

    private ElementTable(ElementTable source) {
        this.hasher = source.hasher;
        this.orderOf = source.orderOf;
        this.generations = source.generations;
        this.log = source.log.snapshot();
        this.index = source.index.snapshot();
        this.tree = source.tree == null ? null : source.tree.snapshot(log);
    }

    /** Freezes the table, and presents it as the function's value. */
    FrozenValue freeze(Function<ElementTable, Value> presentation) {
        return generations.freeze(presentation.apply(new ElementTable(this)));
    }

    long size() {
        return index.size();
    }

    long bytesUsed() {
        return OVERHEAD + log.bytesUsed() + index.bytesUsed() + (tree == null ? 0 : tree.bytesUsed());
    }

    Bytes key(long address) {
        return log.key(address);
    }

    Bytes value(long address) {
        return log.value(address);
    }

    long number(long address) {
        return log.number(address);
    }

    /** The part of a key's hash that the methods below take, so that a look-up and a change hash it only once. */
    int tag(Bytes key) {
        return HashIndex.tag(hasher.hash(key));
    }

    long find(Bytes key) {
        return find(tag(key), key);
    }

    long find(int tag, Bytes key) {
        return index.find(tag, key, log);
    }

    /** Brings the keys' slots and records into the cache, and their paths in the tree if the last keys needed those. */
    void prefetch(List<Bytes> keys) {
        int[] tags = new int[keys.size()];
        for (int at = 0; at < tags.length; at++) {
            tags[at] = tag(keys.get(at));
        }
        long[] addresses = new long[tags.length];
        int found = index.prefetch(tags, log, addresses);
        if (searchesTree && tree != null) {
            tree.prefetch(addresses, found, orderOf);
        }
        searchesTree = false;
    }

    /** Adds a key that is absent. */
    void add(int tag, Bytes key, Bytes value, long number) {
        long address = log.append(key, value, number);
        index.add(tag, address);
        addToOrder(number, key, address);
    }

    /** Gives a record another value and number. */
    void update(int tag, long address, Bytes value, long number) {
        Bytes key = log.key(address);
        long oldNumber = log.number(address);
        boolean inPlace = !generations.hasOpenView() && log.overwrite(address, value, number);
        if (inPlace && number == oldNumber) {
            return;
        }
        long newAddress = inPlace ? address : log.append(key, value, number);
        removeFromOrder(oldNumber, key, address);
        addToOrder(number, key, newAddress);
        if (!inPlace) {
            index.replace(tag, address, newAddress);
            log.release(address);
            log.compact(this);
        }
    }

    boolean remove(Bytes key) {
        int tag = tag(key);
        long address = find(tag, key);
        if (address == ABSENT) {
            return false;
        }
        removeFromOrder(log.number(address), key, address);
        discard(tag, address);
        log.compact(this);
        return true;
    }

    void forEach(LongConsumer visitor) {
        index.forEach(visitor);
    }

    long scan(long cursor, int count, LongConsumer visitor) {
        return index.scan(cursor, count, visitor);
    }

    long random(RandomGenerator random) {
        return index.random(random);
    }

    /** The record with that rank among those with a number, or {@link #ABSENT} if none has one. */
    long atRank(long rank) {
        return tree == null ? ABSENT : tree.addressAt(rank);
    }

    /** How many records with a number come before the order and key, or equal them too. */
    long countBelow(long order, Bytes key, boolean orEqual) {
        searchesTree = true;
        return tree == null ? 0 : tree.countBelow(order, key, orEqual);
    }

    void visitRanks(long rank, long count, boolean descending, LongConsumer visitor) {
        if (tree != null) {
            tree.visit(rank, count, descending, visitor);
        }
    }

    void removeRanks(long rank, long count) {
        visitRanks(rank, count, false, address -> discard(tag(log.key(address)), address));
        removeFromTree(rank, count);
        log.compact(this);
        if (count == 1 && tree != null && tree.size() % POPS_PREFETCHED == 0 && (rank == 0 || rank == tree.size())) {
            List<Bytes> next = new ArrayList<>(POPS_PREFETCHED);
            tree.visit(
                    Math.max(0, rank - POPS_PREFETCHED), POPS_PREFETCHED, false, address -> next.add(log.key(address)));
            searchesTree = false;
            prefetch(next);
        }
    }

    void checkInvariants() {
        LongSummaryStatistics all = new LongSummaryStatistics();
        LongSummaryStatistics ordered = new LongSummaryStatistics();
        forEach(address -> {
            Bytes key = log.key(address);
            long number = log.number(address);
            require(find(key) == address, "a record is found by its key");
            all.accept(ElementRecords.sizeFor(key, log.value(address), number));
            if (number != ElementRecords.NO_NUMBER) {
                require(atRank(rank(number, key)) == address, "a record with a number is found by its rank");
                ordered.accept(address);
            }
        });
        require(all.getCount() == size(), "the index counts its entries");
        require(all.getSum() == log.liveBytes(), "exactly the indexed records are live");
        require(
                tree == null ? ordered.getCount() == 0 : tree.size() == ordered.getCount(),
                "the tree holds nothing else");
        if (tree != null) {
            tree.checkInvariants();
        }
    }

    private void discard(int tag, long address) {
        index.remove(tag, address);
        log.release(address);
    }

    private void addToOrder(long number, Bytes key, long address) {
        if (number != ElementRecords.NO_NUMBER) {
            if (tree == null) {
                tree = new RankTree(generations, log);
            }
            tree.add(orderOf.applyAsLong(number), key, address);
        }
    }

    private void removeFromOrder(long number, Bytes key, long address) {
        if (tree != null && number != ElementRecords.NO_NUMBER) {
            searchesTree = true;
            tree.remove(orderOf.applyAsLong(number), key, address);
            if (tree.size() == 0) {
                tree = null;
            }
        }
    }

    private void removeFromTree(long rank, long count) {
        if (tree == null || tree.size() == count) {
            tree = null;
        } else {
            tree.remove(rank, count);
        }
    }

    private long rank(long number, Bytes key) {
        return countBelow(orderOf.applyAsLong(number), key, false);
    }

    @Override
    public void willMove(long[] addresses, int count) {
        List<Bytes> keys = new ArrayList<>(count);
        for (int at = 0; at < count; at++) {
            keys.add(log.key(addresses[at]));
        }
        searchesTree = true;
        prefetch(keys);
    }

    @Override
    public void moved(long from, long to) {
        Bytes key = log.key(to);
        long number = log.number(to);
        index.replace(tag(key), from, to);
        if (tree != null && number != ElementRecords.NO_NUMBER) {
            tree.setAddressAt(rank(number, key), to);
        }
    }
}
