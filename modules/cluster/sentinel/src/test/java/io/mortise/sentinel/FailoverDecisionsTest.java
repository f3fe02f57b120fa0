package io.mortise.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.coordination.Address;
import io.mortise.sentinel.FailoverDecision.Stage;
import org.junit.jupiter.api.Test;

class FailoverDecisionsTest {

    private final FailoverDecisions decisions = new FailoverDecisions(() -> {});

    @Test
    void ofTwoBidsForAnEpochOnlyTheFirstCounts() {
        replace(FailoverDecision.NONE, bid(1, "a", 2));
        replace(FailoverDecision.NONE, bid(1, "b", 3));
        assertThat(decisions.about("name")).isEqualTo(bid(1, "a", 2));
        assertThat(decisions.about("other")).isEqualTo(FailoverDecision.NONE);
    }

    @Test
    void aLeaderThatWasReplacedCannotSwitch() {
        FailoverDecision first = bid(1, "a", 2);
        replace(FailoverDecision.NONE, first);
        replace(first, bid(2, "b", 3));
        replace(first, first.switched());
        assertThat(decisions.about("name")).isEqualTo(bid(2, "b", 3));
    }

    @Test
    void aSnapshotReplacesAllThatWasThere() {
        FailoverDecision switched = bid(1, "a", 2).switched();
        FailoverDecisions other = new FailoverDecisions(() -> {});
        other.apply(FailoverDecisions.replacement("other", FailoverDecision.NONE, switched));
        replace(FailoverDecision.NONE, bid(1, "b", 3));
        decisions.restore(other.snapshot());
        assertThat(decisions.about("other")).isEqualTo(switched);
        assertThat(decisions.about("name")).isEqualTo(FailoverDecision.NONE);
    }

    private void replace(FailoverDecision expected, FailoverDecision next) {
        decisions.apply(FailoverDecisions.replacement("name", expected, next));
    }

    private static FailoverDecision bid(long epoch, String leader, int port) {
        return new FailoverDecision(
                epoch, Stage.PROMOTING, leader, new Address("host", port), new Address("host", 1), 0);
    }
}
