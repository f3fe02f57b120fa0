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
        List<Long> links = LongStream.rangeClosed(1, 150_000)
                .mapToObj(address -> Link.of(random.nextLong(), address))
                .toList();

        links.forEach(index::add);
        assertHolds(links);
        assertThat(index.bytesUsed()).isBetween(9L * links.size(), 14L * links.size());

        links.subList(100, links.size()).forEach(index::remove);
        assertHolds(links.subList(0, 100));
        assertThat(index.bytesUsed()).isLessThan(4000);
    }

    @Test
    void linksWithTheSamePrefixStayTogetherEvenAtTheVeryEnd() {
        List<Long> links = LongStream.rangeClosed(1, 300)
                .mapToObj(address -> Link.of(address % 2 == 0 ? -1 : 0, address))
                .toList();

        links.forEach(index::add);

        assertHolds(links);
        List<Long> firstStep = new ArrayList<>();
        assertThat(index.scan(0, 1, firstStep::add)).isEqualTo(Link.position(-1));
        assertThat(firstStep).hasSize(150);
    }

    @Test
    void linksThatArriveInTheOrderOfTheWalkAreFound() {
        List<Long> links = LongStream.rangeClosed(1, 100_000)
                .mapToObj(address -> Link.of(random.nextLong(), address))
                .sorted(Long::compareUnsigned)
                .toList();

        links.subList(0, 5000).forEach(index::add);
        assertHolds(links.subList(0, 5000));
        links.subList(5000, links.size()).forEach(index::add);
        assertHolds(links);
    }

    @Test
    void eachLinkIsAboutAsLikelyThoughOneSlotHasMostOfThem() {
        int slotBits = 8;
        KeyIndex clustered = new KeyIndex(0, slotBits);
        LongStream.rangeClosed(1, 9000).forEach(at -> clustered.add(Link.of(random.nextLong() >>> slotBits, at)));
        LongStream.rangeClosed(9001, 10_000).forEach(at -> clustered.add(Link.of(random.nextLong(), at)));

        long fromTheLargeSlot = LongStream.generate(() -> clustered.random(random))
                .limit(10_000)
                .filter(link -> Link.address(link) <= 9000)
                .count();

        assertThat(fromTheLargeSlot).isBetween(8800L, 9200L);
    }

    private void assertHolds(List<Long> links) {
        assertThat(index.size()).isEqualTo(links.size());
        assertThat(links).allMatch(this::isFound);
        Set<Long> unseen = new HashSet<>(links);
        assertThat(unseen.contains(index.random(random))).isTrue();
        for (long from = 0; from < Partition.END; ) {
            List<Long> step = new ArrayList<>();
            long start = from;
            long next = index.scan(start, 97, step::add);
            assertThat(step).allMatch(link -> Link.position(link) >= start && Link.position(link) < next);
            assertThat(step).allMatch(unseen::remove);
            from = next;
        }
        assertThat(unseen).isEmpty();
    }

    private boolean isFound(long wanted) {
        long link = index.first(wanted);
        while (link != Link.NONE && link != wanted) {
            link = index.next(link);
        }
        return link == wanted;
    }
}
