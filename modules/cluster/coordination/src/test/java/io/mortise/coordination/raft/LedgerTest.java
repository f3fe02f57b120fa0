package io.mortise.coordination.raft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.coordination.Address;
import io.mortise.coordination.Machine;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class LedgerTest {

    private static final class Illiterate implements Machine {
        @Override
        public byte[] apply(byte[] command) {
            throw new IllegalArgumentException("unreadable");
        }

        @Override
        public byte[] snapshot() {
            return new byte[0];
        }

        @Override
        public void restore(byte[] snapshot) {
            throw new IllegalArgumentException("unreadable");
        }
    }

    private final Ledger ledger = new Ledger(new Illiterate(), () -> {});

    @Test
    void whatTheMachineCannotReadLeavesTheLedgerAsItWas() {
        Ledger ahead = new Ledger(new Illiterate(), () -> {});
        ahead.apply(5, Ledger.proposal("one", Ledger.Action.JOIN, Ledger.member("b", new Address("", 2))));
        ledger.found("a", new Address("", 1));
        byte[] before = ledger.snapshot();

        assertThatThrownBy(() -> ledger.apply(6, Ledger.proposal("two", Ledger.Action.COMMAND, "?".getBytes(UTF_8))))
                .hasMessage("unreadable");
        assertThatThrownBy(() -> ledger.restore(ahead.snapshot())).hasMessage("unreadable");
        assertThat(ledger.snapshot()).isEqualTo(before);
    }

    @Test
    void raftGetsNoSnapshotOfAClosedLedger() {
        ledger.close();
        assertThatThrownBy(new LedgerMachine(ledger)::takeSnapshot)
                .isInstanceOf(IOException.class)
                .hasMessageContaining("stopped");
    }
}
