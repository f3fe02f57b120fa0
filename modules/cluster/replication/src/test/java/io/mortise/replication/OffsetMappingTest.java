package io.mortise.replication;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

final class OffsetMappingTest {

    @Test
    void itIsExactForRecentWritesAndNeverTakesAnOldOneForAcknowledgedTooEarly() {
        Random random = new Random(1);
        long position = 5000;
        long offset = 70;
        OffsetMapping mapping = new OffsetMapping(position, offset);
        List<long[]> writes = new ArrayList<>();
        while (writes.size() < 4000) {
            int length = 1 + random.nextInt(50);
            offset += length;
            if (random.nextBoolean()) {
                mapping.insert(position, length);
            } else {
                position += length;
                writes.add(new long[] {position, offset});
            }
        }
        for (long[] write : writes) {
            assertThat(mapping.offsetOf(write[0])).isBetween(write[1], offset);
            assertThat(mapping.positionAt(write[1] - 1)).isLessThan(write[0]);
        }
        for (long[] write : writes.subList(3000, 4000)) {
            assertThat(mapping.offsetOf(write[0])).isEqualTo(write[1]);
            assertThat(mapping.positionAt(write[1])).isEqualTo(write[0]);
        }
        assertThat(mapping.positionAt(offset)).isEqualTo(position);
    }
}
