package io.mortise.engines.heap.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpiryIndexTest {

    private final ExpiryIndex index = new ExpiryIndex();
    private final List<Pair> model = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {1, 50, 1_000_000})
    void duePositionsComeEarliestFirstAsTheIndexGrowsAndEmpties(int distinctTimes) {
        SplittableRandom random = new SplittableRandom(distinctTimes);
        for (int step = 0; step < 40_000; step++) {
            boolean growing = step % 20_000 < 8000;
            if (model.isEmpty() || random.nextInt(10) < (growing ? 8 : 2)) {
                Pair pair = new Pair(random.nextInt(distinctTimes), step);
                model.add(pair);
                index.add(pair.time(), pair.position());
            } else {
                Pair pair = model.remove(random.nextBoolean() ? 0 : random.nextInt(model.size()));
                index.remove(pair.time(), pair.position());
            }
            if (step % 200 == 0) {
                assertDue(random.nextInt(distinctTimes + 1), random.nextInt(1, 3000));
            }
        }
    }

    private void assertDue(long now, int limit) {
        model.sort(Comparator.comparingLong(Pair::time).thenComparingLong(Pair::position));
        List<Long> expected = model.stream()
                .filter(pair -> pair.time() < now)
                .limit(limit)
                .map(Pair::position)
                .toList();
        List<Long> due = new ArrayList<>();

        index.visitDue(now, limit, (time, position) -> due.add(position));

        assertThat(due).isEqualTo(expected);
        assertThat(index.hasDue(now)).isEqualTo(!expected.isEmpty());
        assertThat(index.size()).isEqualTo(model.size());
    }

    private record Pair(long time, long position) {}

    @Test
    void aPairThatIsThereManyTimesIsVisitedOnceUntilAllAreRemoved() {
        int copies = 1000;
        for (int copy = 0; copy < copies; copy++) {
            index.add(5, 7);
        }
        for (int left = copies; left >= 0; left--) {
            List<Long> due = new ArrayList<>();
            index.visitDue(6, 10, (time, position) -> due.add(position));
            assertThat(due).isEqualTo(left > 0 ? List.of(7L) : List.of());
            index.remove(left > 0 ? 5 : -1, 7);
        }
    }
}
