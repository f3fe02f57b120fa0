package io.mortise.monitoring;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class HeavyHittersTest {

    @Test
    void aKeyThatBecomesHotLateIsFoundAmongManyOthers() {
        HeavyHitters hitters = new HeavyHitters();
        IntStream.range(0, 10_000).forEach(key -> hitters.add(Bytes.of("early:" + key), 50));
        for (int key = 0; key < 200_000; key++) {
            hitters.add(Bytes.of(key % 100 == 0 ? "hot" : "cold:" + key), 1);
        }

        assertThat(hitters.top(1)).singleElement().satisfies(top -> {
            assertThat(top.getKey()).isEqualTo(Bytes.of("hot"));
            assertThat(top.getValue()).isBetween(1500L, 2000L);
        });
    }
}
