package io.mortise.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.coordination.Address;
import io.mortise.sentinel.Decision.Stage;
import org.junit.jupiter.api.Test;

class DecisionsTest {

    private final Decisions decisions = new Decisions(() -> {});

    @Test
    void ofTwoBidsForAnEpochOnlyTheFirstCounts() {
        replace(Decision.NONE, bid(1, "a", 2));
        replace(Decision.NONE, bid(1, "b", 3));
        assertThat(decisions.about("name")).isEqualTo(bid(1, "a", 2));
        assertThat(decisions.about("other")).isEqualTo(Decision.NONE);
    }

    @Test
    void aLeaderThatWasReplacedCannotSwitch() {
        Decision first = bid(1, "a", 2);
        replace(Decision.NONE, first);
        replace(first, bid(2, "b", 3));
        replace(first, first.switched());
        assertThat(decisions.about("name")).isEqualTo(bid(2, "b", 3));
    }

    @Test
    void aSnapshotReplacesAllThatWasThere() {
        Decision switched = bid(1, "a", 2).switched();
        Decisions other = new Decisions(() -> {});
        other.apply(Decisions.replacement("other", Decision.NONE, switched));
        replace(Decision.NONE, bid(1, "b", 3));
        decisions.restore(other.snapshot());
        assertThat(decisions.about("other")).isEqualTo(switched);
        assertThat(decisions.about("name")).isEqualTo(Decision.NONE);
    }

    private void replace(Decision expected, Decision next) {
        decisions.apply(Decisions.replacement("name", expected, next));
    }

    private static Decision bid(long epoch, String leader, int port) {
        return new Decision(epoch, Stage.PROMOTING, leader, new Address("host", port), new Address("host", 1), 0);
    }
}
