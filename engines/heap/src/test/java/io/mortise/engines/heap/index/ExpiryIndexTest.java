package io.mortise.engines.heap.index;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ExpiryIndexTest {

    private final ExpiryIndex index = new ExpiryIndex();
    private final List<Pair> model = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(ints = {1, 50, 1_000_000})
    void dueAddressesComeEarliestFirstAsTheIndexGrowsAndEmpties(int distinctTimes) {
        SplittableRandom random = new SplittableRandom(distinctTimes);
        for (int step = 0; step < 40_000; step++) {
            boolean growing = step % 20_000 < 8000;
            if (model.isEmpty() || random.nextInt(10) < (growing ? 8 : 2)) {
                Pair pair = new Pair(random.nextInt(distinctTimes), step);
                model.add(pair);
                index.add(pair.time(), pair.address());
            } else {
                Pair pair = model.remove(random.nextBoolean() ? 0 : random.nextInt(model.size()));
                index.remove(pair.time(), pair.address());
            }
            if (step % 200 == 0) {
                assertDue(random.nextInt(distinctTimes + 1), random.nextInt(1, 3000));
            }
        }
    }

    private void assertDue(long now, int limit) {
        model.sort(Comparator.comparingLong(Pair::time).thenComparingLong(Pair::address));
        List<Long> expected = model.stream()
                .filter(pair -> pair.time() < now)
                .limit(limit)
                .map(Pair::address)
                .toList();
        List<Long> due = new ArrayList<>();

        index.visitDue(now, limit, due::add);

        assertThat(due).isEqualTo(expected);
        assertThat(index.hasDue(now)).isEqualTo(!expected.isEmpty());
        assertThat(index.size()).isEqualTo(model.size());
    }

    private record Pair(long time, long address) {}
}
