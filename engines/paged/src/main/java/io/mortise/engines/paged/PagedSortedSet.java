package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.SortedSetValue;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.common.Encodings;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.ObjDoubleConsumer;

/**
 * A sorted set: a tree whose keys are a score and its member. A compact one is searched member by member; any other
 * also has {@link MemberTree} that lead from a member to its score. The header is a byte that tells which.
 */
final class PagedSortedSet extends PagedValue implements SortedSetValue {

    /**
     * The value beside a key whose score is the negative zero, which has to sort as the other one does. As in Redis, a
     * compact set drops the sign.
     */
    private static final Bytes NEGATIVE_ZERO = Bytes.of("-");

    private final EncodingRules rules;
    private final BTree order;
    private final MemberTree scores;
    private boolean indexed;

    PagedSortedSet(PageSpace space, ByteBuffer source, Hasher hasher, EncodingRules rules) {
        super(space);
        this.rules = rules;
        indexed = source.get() != 0;
        List<BTree> trees = readTrees(source, 2);
        order = trees.get(0);
        scores = new MemberTree(trees.get(1), hasher, true);
    }

    @Override
    public long size() {
        return order.size();
    }

    @Override
    public double score(Bytes member) {
        long rank = indexed ? scores.find(member) : search(member);
        return rank < 0 ? Double.NaN : indexed ? indexedScore(rank) : scoreAt(rank);
    }

    @Override
    public double put(Bytes member, double score) {
        double old = score(member);
        if (old == score) {
            return old;
        }
        space.pages.checkWritable();
        if (!Double.isNaN(old)) {
            order.remove(keyOf(member, old));
        } else if (!indexed && !rules.allowsSortedSet(size() + 1, member.length())) {
            indexed = true;
            forEach(this::index);
        }
        order.put(keyOf(member, score), indexed && Double.compare(score, -0.0) == 0 ? NEGATIVE_ZERO : Bytes.EMPTY);
        if (indexed) {
            index(member, score);
        }
        return old;
    }

    @Override
    public boolean remove(Bytes member) {
        long rank = rank(member);
        if (rank >= 0) {
            removeRange(rank, 1);
        }
        return rank >= 0;
    }

    @Override
    public long rank(Bytes member) {
        if (!indexed) {
            return search(member);
        }
        double score = score(member);
        return Double.isNaN(score) ? -1 : order.find(keyOf(member, score));
    }

    @Override
    public long countBelow(double score, boolean orEqual) {
        return order.countBelow(BigEndian.pack(sortable(score) + (orEqual ? 1 : 0)));
    }

    @Override
    public long countBelow(Bytes member, boolean orEqual) {
        if (isEmpty()) {
            return 0;
        }
        double lowest = scoreAt(0);
        if (lowest != scoreAt(size() - 1)) {
            return indexed ? bisect(member, orEqual) : walkTo(member, orEqual);
        }
        Bytes key = keyOf(member, lowest);
        return orEqual ? order.countUpTo(key) : order.countBelow(key);
    }

    @Override
    public void visit(long rank, long count, boolean descending, ObjDoubleConsumer<Bytes> visitor) {
        for (long step = 0; step < count; step++) {
            long next = descending ? rank - step : rank + step;
            visitor.accept(memberAt(next), scoreAt(next));
        }
    }

    @Override
    public void removeRange(long rank, long count) {
        if (indexed) {
            visit(rank, count, false, (member, score) -> scores.remove(member));
        }
        order.remove(rank, rank + count);
    }

    @Override
    public long scan(long cursor, int count, ObjDoubleConsumer<Bytes> visitor) {
        if (indexed) {
            return scores.scan(cursor, count, rank -> visitor.accept(scores.name(rank), indexedScore(rank)));
        }
        forEach(visitor);
        return 0;
    }

    @Override
    String encoding() {
        return indexed ? Encodings.SKIPLIST : Encodings.LISTPACK;
    }

    @Override
    int headerLength() {
        return 1;
    }

    @Override
    void writeHeader(ByteBuffer target) {
        target.put((byte) (indexed ? 1 : 0));
    }

    /** Stops at the first member that sorts after the given one, even if later members do not. Redis does the same in a listpack. */
    private long walkTo(Bytes member, boolean orEqual) {
        long rank = 0;
        while (rank < size() && memberAt(rank).compareTo(member) < (orEqual ? 1 : 0)) {
            rank++;
        }
        return rank;
    }

    private long search(Bytes member) {
        long rank = size() - 1;
        while (rank >= 0 && !memberAt(rank).equals(member)) {
            rank--;
        }
        return rank;
    }

    private void index(Bytes member, double score) {
        scores.put(scores.find(member), member, BigEndian.pack(Double.doubleToRawLongBits(score)));
    }

    private double indexedScore(long rankInIndex) {
        return Double.longBitsToDouble(BigEndian.number(scores.value(rankInIndex), 0));
    }

    private Bytes memberAt(long rank) {
        return BigEndian.rest(order.key(rank), 1);
    }

    private double scoreAt(long rank) {
        long sortable = BigEndian.number(order.key(rank), 0);
        double score = Double.longBitsToDouble(sortable < 0 ? sortable ^ Long.MIN_VALUE : ~sortable);
        return score == 0 && !order.value(rank).isEmpty() ? -0.0 : score;
    }

    private static Bytes keyOf(Bytes member, double score) {
        return BigEndian.prefix(member, sortable(score));
    }

    /** An unsigned number that sorts as the score does. */
    private static long sortable(double score) {
        long bits = Double.doubleToRawLongBits(score + 0.0);
        return bits < 0 ? ~bits : bits ^ Long.MIN_VALUE;
    }
}
