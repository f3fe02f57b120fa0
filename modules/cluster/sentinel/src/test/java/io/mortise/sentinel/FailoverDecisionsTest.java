package io.mortise.sentinel;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.coordination.Address;
import io.mortise.coordination.Decoder;
import io.mortise.sentinel.FailoverDecision.Stage;
import java.util.List;
import java.util.Map;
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

    @Test
    void ofDroppingAReplicaAndPromotingItOnlyTheFirstSucceeds() {
        InSyncSet alone = InSyncSet.NONE.withPrimary("p", new Address("host", 1));
        InSyncSet both = alone.withReplicas(Map.of("r", new Address("host", 2)));
        InSyncSet dropped = both.withReplicas(Map.of());

        for (InSyncSet next : List.of(alone, both, dropped, both.withPrimary("r", new Address("host", 2)))) {
            decisions.apply(FailoverDecisions.replacement("name", FailoverDecision.NONE, next));
        }

        FailoverDecisions restored = new FailoverDecisions(() -> {});
        restored.restore(decisions.snapshot());
        assertThat(restored.setOf("name")).isEqualTo(dropped);
        assertThat(dropped.enforced()).isTrue();
    }

    @Test
    void noSetStartsOnceAFailoverHas() {
        replace(FailoverDecision.NONE, bid(1, "a", 2));

        decisions.apply(FailoverDecisions.replacement(
                "name", FailoverDecision.NONE, InSyncSet.NONE.withPrimary("p", new Address("host", 1))));

        assertThat(decisions.setOf("name")).isEqualTo(InSyncSet.NONE);
        assertThat(new Decoder(decisions.snapshot()).number())
                .as("the format that version 0.1.0 reads")
                .isOne();
    }

    private void replace(FailoverDecision expected, FailoverDecision next) {
        decisions.apply(FailoverDecisions.replacement("name", expected, next));
    }

    private static FailoverDecision bid(long epoch, String leader, int port) {
        return new FailoverDecision(
                epoch, Stage.PROMOTING, leader, new Address("host", port), new Address("host", 1), 0);
    }
}
