package io.mortise.host;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class HeapSizePolicyTest {

    private static final long MB = 1 << 20;

    private final HeapSizePolicy policy = new HeapSizePolicy(48 * MB);

    @ParameterizedTest
    @CsvSource({"200, 22", "1000, 7", "20000, 3"})
    void aLargerHeapKeepsASmallerShareFree(long used, int percent) {
        policy.decide(used * MB, used * MB, 0, 0);

        assertThat(policy.decide(used * MB, used * MB, 0, 0).freePercent()).isEqualTo(percent);
    }

    @Test
    void aBusyCollectorGetsMoreRoomUntilItIsIdleAgain() {
        assertThat(freePercentAfterTenSecondsAt(0.3)).isEqualTo(37);
        assertThat(freePercentAfterTenSecondsAt(0.06)).isEqualTo(37);
        assertThat(freePercentAfterTenSecondsAt(0.01)).isEqualTo(7);
    }

    @Test
    void aHeapThatFitsIsLeftAlone() {
        assertThat(requestsIn(60, 1000, 1070, 950)).isZero();
    }

    @Test
    void aSqueezedYoungGenerationAsksForCyclesUntilTheHeapHasGrown() {
        assertThat(requestsIn(3, 1000, 1020, 950)).isEqualTo(3);
        assertThat(requestsIn(60, 1000, 1076, 950)).isZero();
    }

    @Test
    void deletedDataAsksForCyclesUntilTheHeapHasShrunk() {
        requestsIn(2, 1000, 1070, 950);

        assertThat(requestsIn(1, 1000, 1070, 0)).isOne();
        assertThat(requestsIn(1, 1000, 1076, 0)).isOne();
        assertThat(requestsIn(60, 20, 76, 0)).isZero();
    }

    @Test
    void aHeapThatCannotShrinkIsNotAskedForEver() {
        assertThat(requestsIn(100, 20, 300, 0)).isBetween(1L, 11L);
    }

    private long requestsIn(int seconds, long used, long heap, long data) {
        return IntStream.range(0, seconds)
                .filter(second ->
                        policy.decide(used * MB, heap * MB, data * MB, 0).requestsCycle())
                .count();
    }

    private int freePercentAfterTenSecondsAt(double collectorShare) {
        return IntStream.range(0, 10)
                .map(second -> policy.decide(1000 * MB, 1070 * MB, 950 * MB, collectorShare)
                        .freePercent())
                .reduce(0, (earlier, later) -> later);
    }
}
