package io.mortise.cli.cluster;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Arithmetic on hash slots. */
final class Slots {
    static final int COUNT = 16_384;

    private Slots() {}

    /** Returns one of this many nearly equal ranges that together cover all slots. */
    static BitSet share(int index, int shares) {
        BitSet range = new BitSet();
        range.set(boundary(index, shares), boundary(index + 1, shares));
        return range;
    }

    private static int boundary(int index, int shares) {
        return (int) Math.round((double) index * COUNT / shares);
    }

    /** Splits a total in proportion to weights. What rounding leaves goes to the largest fractions, the earlier first. */
    static int[] apportion(int total, double[] weights) {
        double sum = DoubleStream.of(weights).sum();
        double[] exact =
                DoubleStream.of(weights).map(weight -> weight / sum * total).toArray();
        int[] shares = DoubleStream.of(exact).mapToInt(share -> (int) share).toArray();
        List<Integer> lucky = IntStream.range(0, shares.length)
                .boxed()
                .sorted(Comparator.comparingDouble(index -> shares[index] - exact[index]))
                .limit(total - IntStream.of(shares).sum())
                .toList();
        lucky.forEach(index -> shares[index]++);
        return shares;
    }

    /** Returns this many of the lowest slots. */
    static List<Integer> lowest(BitSet slots, int count) {
        return slots.stream().limit(count).boxed().toList();
    }

    /** Returns a text such as {@code [0-99],[512]}. */
    static String describe(BitSet slots) {
        StringJoiner ranges = new StringJoiner(",");
        int first = slots.nextSetBit(0);
        while (first >= 0) {
            int last = slots.nextClearBit(first) - 1;
            ranges.add("[" + first + (last > first ? "-" + last : "") + "]");
            first = slots.nextSetBit(last + 1);
        }
        return ranges.toString();
    }
}
