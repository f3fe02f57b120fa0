package io.mortise.cluster.topology;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A set of hash slots, which never changes. */
public final class SlotSet {

    public static final SlotSet NONE = new SlotSet(new BitSet());

    private final BitSet bits;

    private SlotSet(BitSet bits) {
        this.bits = bits;
    }

    public static SlotSet of(int slot) {
        return range(slot, slot);
    }

    /** Both ends are included. */
    public static SlotSet range(int first, int last) {
        return NONE.changed(bits -> bits.set(first, last + 1));
    }

    public static SlotSet copyOf(BitSet bits) {
        return NONE.changed(copy -> copy.or(bits));
    }

    public BitSet toBits() {
        return (BitSet) bits.clone();
    }

    public boolean contains(int slot) {
        return bits.get(slot);
    }

    public boolean isEmpty() {
        return bits.isEmpty();
    }

    public int size() {
        return bits.cardinality();
    }

    public IntStream stream() {
        return bits.stream();
    }

    public SlotSet plus(SlotSet other) {
        return changed(copy -> copy.or(other.bits));
    }

    public SlotSet minus(SlotSet other) {
        return changed(copy -> copy.andNot(other.bits));
    }

    /** The least slot that both sets have, or -1. */
    public int firstSharedWith(SlotSet other) {
        return changed(copy -> copy.and(other.bits)).bits.nextSetBit(0);
    }

    /** The runs of slots, in order. */
    public List<Range> ranges() {
        List<Range> ranges = new ArrayList<>();
        for (int first = bits.nextSetBit(0); first >= 0; first = bits.nextSetBit(bits.nextClearBit(first))) {
            ranges.add(new Range(first, bits.nextClearBit(first) - 1));
        }
        return ranges;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SlotSet that && bits.equals(that.bits);
    }

    @Override
    public int hashCode() {
        return bits.hashCode();
    }

    /** As {@code CLUSTER NODES} has it: {@code 0-99 105}. */
    @Override
    public String toString() {
        return String.join(" ", ranges().stream().map(Range::toString).toList());
    }

    private SlotSet changed(Consumer<BitSet> change) {
        BitSet copy = toBits();
        change.accept(copy);
        return new SlotSet(copy);
    }

    /** Both ends are included. */
    public record Range(int first, int last) {
        @Override
        public String toString() {
            return first == last ? Integer.toString(first) : first + "-" + last;
        }
    }
}
