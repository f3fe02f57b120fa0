package io.mortise.engines.heap.index;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.engine.Partition;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class KeyIndexTest {

    private final KeyIndex index = new KeyIndex(0, 0);
    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void linksAreFoundAndWalkedAsSegmentsSplitAndMerge() {
        List<Long> pointers = LongStream.rangeClosed(1, 150_000)
                .mapToObj(address -> KeyPointer.of(random.nextLong(), address))
                .toList();

        pointers.forEach(index::add);
        assertHolds(pointers);
        assertThat(index.bytesUsed()).isBetween(9L * pointers.size(), 14L * pointers.size());

        pointers.subList(100, pointers.size()).forEach(index::remove);
        assertHolds(pointers.subList(0, 100));
        assertThat(index.bytesUsed()).isLessThan(4000);
    }

    @Test
    void linksWithTheSamePrefixStayTogetherEvenAtTheVeryEnd() {
        List<Long> pointers = LongStream.rangeClosed(1, 300)
                .mapToObj(address -> KeyPointer.of(address % 2 == 0 ? -1 : 0, address))
                .toList();

        pointers.forEach(index::add);

        assertHolds(pointers);
        List<Long> firstStep = new ArrayList<>();
        assertThat(index.scan(0, 1, firstStep::add)).isEqualTo(KeyPointer.position(-1));
        assertThat(firstStep).hasSize(150);
    }

    @Test
    void linksThatArriveInTheOrderOfTheWalkAreFound() {
        List<Long> pointers = LongStream.rangeClosed(1, 100_000)
                .mapToObj(address -> KeyPointer.of(random.nextLong(), address))
                .sorted(Long::compareUnsigned)
                .toList();

        pointers.subList(0, 5000).forEach(index::add);
        assertHolds(pointers.subList(0, 5000));
        pointers.subList(5000, pointers.size()).forEach(index::add);
        assertHolds(pointers);
    }

    @Test
    void eachLinkIsAboutAsLikelyThoughOneSlotHasMostOfThem() {
        int slotBits = 8;
        KeyIndex clustered = new KeyIndex(0, slotBits);
        LongStream.rangeClosed(1, 9000).forEach(at -> clustered.add(KeyPointer.of(random.nextLong() >>> slotBits, at)));
        LongStream.rangeClosed(9001, 10_000).forEach(at -> clustered.add(KeyPointer.of(random.nextLong(), at)));

        long fromTheLargeSlot = LongStream.generate(() -> clustered.random(random))
                .limit(10_000)
                .filter(pointer -> KeyPointer.address(pointer) <= 9000)
                .count();

        assertThat(fromTheLargeSlot).isBetween(8800L, 9200L);
    }

    private void assertHolds(List<Long> pointers) {
        assertThat(index.size()).isEqualTo(pointers.size());
        assertThat(pointers).allMatch(this::isFound);
        Set<Long> unseen = new HashSet<>(pointers);
        assertThat(unseen.contains(index.random(random))).isTrue();
        for (long from = 0; from < Partition.END; ) {
            List<Long> step = new ArrayList<>();
            long start = from;
            long next = index.scan(start, 97, step::add);
            assertThat(step)
                    .allMatch(pointer -> KeyPointer.position(pointer) >= start && KeyPointer.position(pointer) < next);
            assertThat(step).allMatch(unseen::remove);
            from = next;
        }
        assertThat(unseen).isEmpty();
    }

    private boolean isFound(long wanted) {
        long pointer = index.first(wanted);
        while (pointer != KeyPointer.NONE && pointer != wanted) {
            pointer = index.next(pointer);
        }
        return pointer == wanted;
    }
}
