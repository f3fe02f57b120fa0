package io.mortise.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.spi.memory.UseCounter;
import java.util.SplittableRandom;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LfuCounterTest {

    private static final long MINUTE = 60_000;

    @ParameterizedTest
    @CsvSource({"0, 100, 105, 105", "0, 1000, 255, 255", "10, 1000, 14, 25", "10, 100000, 130, 165"})
    void theCountRisesEverMoreSlowly(int logFactor, int uses, int least, int most) {
        UseCounter counter = new LfuCounter(logFactor, 1);
        SplittableRandom random = new SplittableRandom(1);
        int usage = counter.created(0);
        for (int use = 0; use < uses; use++) {
            usage = counter.used(usage, 0, random);
        }
        assertThat(counter.count(usage, 0)).isBetween(least, most);
    }

    @ParameterizedTest
    @CsvSource({"1, 7, 13", "2, 7, 17", "1, 500, 0", "0, 500, 20"})
    void theCountFallsWhileTheKeyIsIdleAlsoWhenTheClockWraps(int decayMinutes, int idleMinutes, int expected) {
        UseCounter counter = new LfuCounter(10, decayMinutes);
        long then = 0xFFFE * MINUTE;

        assertThat(counter.count(counter.usage(20, then), then + idleMinutes * MINUTE))
                .isEqualTo(expected);
    }
}
