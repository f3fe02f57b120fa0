package io.mortise.testkit.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A sorted set as a map of scores beside a sorted list. Zeros of either sign are held as the positive one. */
final class SortedSetModel extends KeyedModel<SortedSetValue, Double> {

    private static final Comparator<Scored> ORDER =
            Comparator.comparingDouble(Scored::score).thenComparing(Scored::member);
    private static final List<Double> AWKWARD = List.of(
            0.0,
            -0.0,
            Double.MIN_VALUE,
            -Double.MIN_VALUE,
            Double.MAX_VALUE,
            Double.POSITIVE_INFINITY,
            Double.NEGATIVE_INFINITY,
            0x1p53,
            0x1p63,
            -0x1p63);

    private final List<Scored> sorted = new ArrayList<>();

    private record Scored(Bytes member, double score) {
        Scored {
            score += 0.0;
        }
    }

    SortedSetModel(SeededRandom seeded, Elements elements) {
        super(SortedSetValue.class, seeded, elements);
    }

    @Override
    Set<String> encodings() {
        return Set.of("listpack", "skiplist");
    }

    @Override
    void add(SortedSetValue value) {
        put(value, elements.next(seeded));
    }

    @Override
    void remove(Value value, Bytes member) {
        assertEquals(!Double.isNaN(unsort(member, pool.remove(member))), ((SortedSetValue) value).remove(member));
    }

    @Override
    boolean removeMany(SortedSetValue value) {
        if (!seeded.oneIn(30)) {
            return false;
        }
        int rank = seeded.oneIn(3) ? 0 : seeded.below(size());
        int count = 1 + seeded.below(Math.min(size() - rank, seeded.oneIn(10) ? size() / 8 + 1 : 10));
        List<Scored> range = sorted.subList(rank, rank + count);
        range.forEach(scored -> pool.remove(scored.member()));
        range.clear();
        value.removeRange(rank, count);
        return true;
    }

    @Override
    void update(SortedSetValue value) {
        put(value, seeded.oneOf(pool.names()));
    }

    @Override
    void query(SortedSetValue value) {
        Bytes member = likelyName();
        Double score = pool.get(member);
        assertEquals(score == null ? Double.NaN : score, value.score(member) + 0.0);
        assertEquals(score == null ? -1 : rankOf(member, score), value.rank(member));
        queryCounts(value, member, seeded.oneIn(2) ? seeded.oneOf(sorted).score() : anyScore());
        queryRange(value, seeded.below(size()), seeded.oneIn(2));
    }

    @Override
    long scan(Value value, long cursor, int count, List<Bytes> visited) {
        return ((SortedSetValue) value).scan(cursor, count, (member, score) -> {
            assertEquals(pool.get(member), score + 0.0);
            visited.add(member.copy());
        });
    }

    @Override
    Consumer<SortedSetValue> contentsCheck() {
        List<Scored> expected = List.copyOf(sorted);
        return value -> {
            List<Scored> visited = new ArrayList<>();
            value.forEach((member, score) -> visited.add(new Scored(member, score)));
            assertEquals(expected, visited);
        };
    }

    private void queryCounts(SortedSetValue value, Bytes member, double score) {
        int atMost = score == Double.POSITIVE_INFINITY ? size() : rankOf(Bytes.EMPTY, Math.nextUp(score));
        assertEquals(rankOf(Bytes.EMPTY, score), value.countBelow(score, false));
        assertEquals(atMost, value.countBelow(score, true));
        double lowest = sorted.get(0).score();
        if (lowest == sorted.get(size() - 1).score()) {
            int below = rankOf(member, lowest);
            assertEquals(below, value.countBelow(member, false));
            assertEquals(pool.get(member) == null ? below : below + 1, value.countBelow(member, true));
        }
    }

    private void queryRange(SortedSetValue value, int rank, boolean descending) {
        int count = 1 + seeded.below(Math.min(descending ? rank + 1 : size() - rank, seeded.oneIn(20) ? 500 : 5));
        List<Scored> visited = new ArrayList<>();
        value.visit(rank, count, descending, (member, score) -> visited.add(new Scored(member, score)));
        if (descending) {
            Collections.reverse(visited);
        }
        int first = descending ? rank + 1 - count : rank;
        assertEquals(sorted.subList(first, first + count), visited);
    }

    private void put(SortedSetValue value, Bytes member) {
        double score = anyScore();
        assertEquals(unsort(member, pool.put(member, score + 0.0)), value.put(member, score) + 0.0);
        sorted.add(rankOf(member, score), new Scored(member, score));
    }

    /** Sets of integers have one score throughout, so that they are ordered by their bytes alone. */
    private double anyScore() {
        if (elements == Elements.INTEGERS) {
            return seeded.oneIn(2) ? 0.0 : -0.0;
        }
        return switch (seeded.below(4)) {
            case 0 -> seeded.oneOf(AWKWARD);
            case 1 -> seeded.below(20) - 10;
            case 2 -> (double) (seeded.random().nextLong() >> seeded.below(Long.SIZE));
            default -> seeded.random().nextGaussian();
        };
    }

    /** Takes the member out of the list if it had a score, and returns that score or NaN. */
    private double unsort(Bytes member, @Nullable Double score) {
        return score == null ? Double.NaN : sorted.remove(rankOf(member, score)).score();
    }

    /** The rank that the member has, or would have, with that score. */
    private int rankOf(Bytes member, double score) {
        int found = Collections.binarySearch(sorted, new Scored(member, score), ORDER);
        return found >= 0 ? found : -found - 1;
    }
}
