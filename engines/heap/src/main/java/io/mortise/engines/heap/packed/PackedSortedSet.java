package io.mortise.engines.heap.packed;

import static io.mortise.engines.heap.memory.LittleEndian.getLong;
import static io.mortise.engines.heap.memory.LittleEndian.putLong;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedSetValue;
import io.mortise.engines.heap.large.LargeSortedSet;
import java.util.function.IntPredicate;
import java.util.function.ObjDoubleConsumer;

/**
 * A sorted set, with its members in order.
 *
 * <pre>
 * | count | member | score: 8 | member | score: 8 | ...
 * </pre>
 */
final class PackedSortedSet extends PackedCollection implements SortedSetValue {

    PackedSortedSet(Payload payload) {
        super(payload);
    }

    @Override
    public double score(Bytes member) {
        if (isLarge()) {
            return large().score(member);
        }
        int at = find(member);
        return at == ABSENT ? Double.NaN : scoreAt(payload.array(), at);
    }

    @Override
    public double put(Bytes member, double score) {
        if (isLarge()) {
            return large().put(member, score);
        }
        int at = find(member);
        if (at != ABSENT) {
            return rescore(at, member, score);
        }
        if (!payload.encodingRules().allowsSortedSet(count() + 1L, member.length()) || !hasRoomFor(member.length())) {
            return convertToLarge().put(member, score);
        }
        write(insertGap(placeFor(member, score), PrefixedBytes.size(member) + Double.BYTES), member, score);
        return Double.NaN;
    }

    @Override
    public boolean remove(Bytes member) {
        return isLarge() ? large().remove(member) : removeItems(member);
    }

    @Override
    public long rank(Bytes member) {
        if (isLarge()) {
            return large().rank(member);
        }
        byte[] array = payload.array();
        int rank = countWhile(at -> !PrefixedBytes.matches(array, at, member));
        return rank == count() ? -1 : rank;
    }

    @Override
    public long countBelow(double score, boolean orEqual) {
        if (isLarge()) {
            return large().countBelow(score, orEqual);
        }
        byte[] array = payload.array();
        return countWhile(at -> orEqual ? scoreAt(array, at) <= score : scoreAt(array, at) < score);
    }

    @Override
    public long countBelow(Bytes member, boolean orEqual) {
        if (isLarge()) {
            return large().countBelow(member, orEqual);
        }
        byte[] array = payload.array();
        return countWhile(at -> PrefixedBytes.read(array, at).compareTo(member) < (orEqual ? 1 : 0));
    }

    @Override
    public void visit(long rank, long count, boolean descending, ObjDoubleConsumer<Bytes> visitor) {
        if (isLarge()) {
            large().visit(rank, count, descending, visitor);
            return;
        }
        byte[] array = payload.array();
        int[] offsets = new int[(int) count];
        int at = skip(first(), descending ? rank - count + 1 : rank);
        for (int index = 0; index < offsets.length; index++) {
            offsets[descending ? offsets.length - 1 - index : index] = at;
            at = next(array, at);
        }
        for (int offset : offsets) {
            visitor.accept(PrefixedBytes.read(array, offset), scoreAt(array, offset));
        }
    }

    @Override
    public void removeRange(long rank, long count) {
        if (isLarge()) {
            large().removeRange(rank, count);
        } else {
            int from = skip(first(), rank);
            removeItems(from, skip(from, count), (int) count);
        }
    }

    @Override
    public long scan(long cursor, int count, ObjDoubleConsumer<Bytes> visitor) {
        if (isLarge()) {
            return large().scan(cursor, count, visitor);
        }
        forEach(visitor);
        return 0;
    }

    @Override
    int next(byte[] array, int at) {
        return PrefixedBytes.skip(array, at) + Double.BYTES;
    }

    /** Moves an item to the place of its new score by shifting those between, and returns the score before. */
    private double rescore(int at, Bytes member, double score) {
        byte[] array = payload.array();
        double before = scoreAt(array, at);
        if (before != score) {
            int size = next(array, at) - at;
            int place = placeFor(member, score);
            if (place > at) {
                place -= size;
                System.arraycopy(array, at + size, array, at, place - at);
            } else {
                System.arraycopy(array, place, array, place + size, at - place);
            }
            write(place, member, score);
        }
        return before;
    }

    /** The offset of the first item that sorts after the member with that score. */
    private int placeFor(Bytes member, double score) {
        byte[] array = payload.array();
        int end = payload.end();
        for (int at = first(); at < end; at = next(array, at)) {
            double found = scoreAt(array, at);
            if (found > score
                    || (found == score && PrefixedBytes.read(array, at).compareTo(member) > 0)) {
                return at;
            }
        }
        return end;
    }

    /** How many items from the first on pass a test of their offset. */
    private int countWhile(IntPredicate test) {
        byte[] array = payload.array();
        int end = payload.end();
        int passed = 0;
        for (int at = first(); at < end && test.test(at); at = next(array, at)) {
            passed++;
        }
        return passed;
    }

    /** Adding zero turns a negative zero positive, as a Redis listpack does. */
    private void write(int at, Bytes member, double score) {
        byte[] array = payload.array();
        putLong(array, PrefixedBytes.write(array, at, member), Double.doubleToRawLongBits(score + 0.0));
    }

    private static double scoreAt(byte[] array, int at) {
        return Double.longBitsToDouble(getLong(array, PrefixedBytes.skip(array, at)));
    }

    private SortedSetValue convertToLarge() {
        LargeSortedSet large = new LargeSortedSet(payload.hasher());
        forEach(large::put);
        payload.setLarge(ValueFormat.LARGE_SORTED_SET, large);
        return large;
    }

    private SortedSetValue large() {
        return (SortedSetValue) payload.large();
    }
}
