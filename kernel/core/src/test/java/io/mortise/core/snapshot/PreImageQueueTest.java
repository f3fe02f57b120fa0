package io.mortise.core.snapshot;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import io.mortise.engines.heap.large.LargeString;
import org.junit.jupiter.api.Test;

class PreImageQueueTest {

    private int pauses;
    private boolean heapHasRoom = true;
    private boolean gaveUp;
    private final PreImageQueue setAside = new PreImageQueue(
            1000,
            () -> {
                pauses++;
                return () -> pauses--;
            },
            bytes -> heapHasRoom,
            () -> gaveUp = true);

    @Test
    void writesWaitFromPastTheLimitUntilHalfIsSaved() {
        add(10);
        assertThat(pauses).isZero();
        add(2);
        assertThat(pauses).isOne();
        take(6);
        assertThat(pauses).isOne();
        take(1);
        assertThat(pauses).isZero();
        take(5);
        assertThat(setAside.poll()).isNull();
    }

    @Test
    void theSnapshotGivesUpOnlyWhenItIsWhatFillsTheHeap() {
        heapHasRoom = false;
        add(20);
        heapHasRoom = true;
        add(20);
        assertThat(gaveUp).isFalse();

        heapHasRoom = false;
        add(1);
        assertThat(gaveUp).isTrue();
    }

    private void add(int keys) {
        for (int key = 0; key < keys; key++) {
            FrozenValue frozen = new LargeString(Bytes.EMPTY).freeze();
            setAside.add(new FrozenKey(0, Bytes.of(key), ValueType.STRING, frozen, Expiry.NEVER), 100);
        }
    }

    private void take(int keys) {
        for (int key = 0; key < keys; key++) {
            assertThat(setAside.poll()).isNotNull();
        }
    }
}
