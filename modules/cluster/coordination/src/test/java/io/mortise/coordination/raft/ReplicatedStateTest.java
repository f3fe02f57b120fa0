package io.mortise.coordination.raft;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.coordination.Address;
import io.mortise.coordination.Machine;
import java.io.IOException;
import org.junit.jupiter.api.Test;

class ReplicatedStateTest {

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

    private final ReplicatedState replicated = new ReplicatedState(new Illiterate(), () -> {});

    @Test
    void whatTheMachineCannotReadLeavesTheStateAsItWas() {
        ReplicatedState ahead = new ReplicatedState(new Illiterate(), () -> {});
        ahead.apply(
                5,
                ReplicatedState.proposal(
                        "one", ReplicatedState.Action.JOIN, ReplicatedState.member("b", new Address("", 2))));
        replicated.found("a", new Address("", 1));
        byte[] before = replicated.snapshot();

        assertThatThrownBy(() -> replicated.apply(
                        6, ReplicatedState.proposal("two", ReplicatedState.Action.COMMAND, "?".getBytes(UTF_8))))
                .hasMessage("unreadable");
        assertThatThrownBy(() -> replicated.restore(ahead.snapshot())).hasMessage("unreadable");
        assertThat(replicated.snapshot()).isEqualTo(before);
    }

    @Test
    void raftGetsNoSnapshotOfAClosedState() {
        replicated.close();
        assertThatThrownBy(new RatisStateMachine(replicated)::takeSnapshot)
                .isInstanceOf(IOException.class)
                .hasMessageContaining("stopped");
    }
}
