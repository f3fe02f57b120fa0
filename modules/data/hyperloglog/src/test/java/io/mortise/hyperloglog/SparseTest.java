package io.mortise.hyperloglog;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import java.util.Random;
import org.junit.jupiter.api.Test;

class SparseTest {
    private final Random random = new Random(1);

    @Test
    void runsHoldWhatPlainRegistersHold() {
        SparseRegisters sparse = new SparseRegisters();
        Registers expected = new Registers();
        for (int step = 0; step < 5000; step++) {
            int index = random.nextInt(random.nextBoolean() ? 300 : Registers.COUNT);
            int rank = 1 + random.nextInt(random.nextInt(10) == 0 ? 32 : 2);
            assertThat(sparse.raise(index, rank, Long.MAX_VALUE))
                    .isEqualTo(
                            rank > expected.get(index)
                                    ? SparseRegisters.Outcome.RAISED
                                    : SparseRegisters.Outcome.UNCHANGED);
            expected.raise(index, rank);
        }
        Registers actual = new Registers();
        sparse.addTo(actual);
        assertThat(DenseRegisters.pack(actual)).isEqualTo(DenseRegisters.pack(expected));
    }

    @Test
    void arbitraryBytesAreReportedAsCorrupt() {
        for (int round = 0; round < 5000; round++) {
            byte[] bytes = new byte[random.nextInt(12)];
            random.nextBytes(bytes);
            SparseRegisters sparse = new SparseRegisters(Bytes.wrap(bytes));
            try {
                sparse.raise(random.nextInt(Registers.COUNT), 1 + random.nextInt(32), 3000);
                Registers registers = new Registers();
                sparse.addTo(registers);
                assertThat(registers.estimate()).isPositive();
            } catch (CommandException refusal) {
                assertThat(refusal).hasMessageStartingWith("INVALIDOBJ");
            }
        }
    }
}
