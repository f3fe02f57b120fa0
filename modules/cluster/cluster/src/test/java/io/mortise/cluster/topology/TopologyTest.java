package io.mortise.cluster.topology;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Starts from shard A (primary a, in-sync replica r) with slots 0 to 99, and shard B (primary b) with 100 to 199. */
class TopologyTest {

    private Topology topology = Topology.of(node("a"), 1, SlotSet.range(0, 99));

    TopologyTest() {
        apply(new MembershipChange.Join(node("b"), 2, SlotSet.range(100, 199)));
        apply(new MembershipChange.Join(node("r"), 0, SlotSet.NONE));
        apply(new MembershipChange.Replicate("r", "a"));
        apply(trust("a", "r"));
    }

    @Test
    void aJoinerBringsOnlyFreeSlotsAndGetsAnEpochOfItsOwn() {
        apply(new MembershipChange.Join(node("c"), 2, SlotSet.range(190, 210)));

        assertThat(topology.shard("C").slots()).hasToString("200-210");
        assertThat(topology.shard("C").epoch()).isEqualTo(3);
    }

    @Test
    void aPromotedReplicaIsAloneInSyncAndKeepsTheShardsMoves() {
        apply(new OwnershipChange.Migrate("a", 5, "b"));
        apply(promote("r", false));

        assertThat(shard().isLedBy("r")).isTrue();
        assertThat(shard().inSync()).containsExactly("r");
        assertThat(shard().epoch()).isEqualTo(topology.epoch()).isEqualTo(3);
        assertThat(shard().migrating()).containsOnlyKeys(5);
    }

    @Test
    void ofARemovalAndAPromotionOnlyTheFirstSucceeds() {
        TopologyChange removal = trust("a");
        TopologyChange promotion = promote("r", false);

        assertThatThrownBy(() -> topology.after(removal).after(promotion)).isInstanceOf(ClusterException.class);
        assertThatThrownBy(() -> topology.after(promotion).after(removal)).isInstanceOf(ClusterException.class);
    }

    @Test
    void aReplicaThatIsNotInSyncIsPromotedOnlyAtAnyCost() {
        apply(trust("a"));

        refused(promote("r", false), "not in sync");
        assertThat(topology.after(promote("r", true)).shard("A").primary()).isEqualTo("r");
    }

    @Test
    void aWithdrawalOrRestartSettlesAPromotionOnItsWay() {
        TopologyChange promotion = promote("r", false);

        for (TopologyChange first : List.of(
                new LeadershipChange.Withdraw("r", "A", shard().revision()), new MembershipChange.Restart("r", 9))) {
            assertThatThrownBy(() -> topology.after(first).after(promotion)).hasMessageContaining("has changed");
        }
    }

    @Test
    void aRestartedPrimaryLeadsNoMoreWhileAnotherIsInSync() {
        apply(new MembershipChange.Restart("a", 9));

        assertThat(shard().isLed()).isFalse();
        refused(trust("a"), "Only a primary");
        refused(new OwnershipChange.Claim("a", SlotSet.of(500)), "Only a master");
        refused(new MembershipChange.Replicate("r", "b"), "only complete copy");
    }

    @Test
    void whenAllRestartTheLastMemberLeads() {
        apply(new MembershipChange.Restart("a", 9));
        apply(new MembershipChange.Restart("r", 9));
        Shard once = shard();
        apply(new MembershipChange.Restart("r", 9));

        assertThat(once.isLedBy("r")).isTrue();
        assertThat(shard()).isEqualTo(once);
    }

    @Test
    void aSlotIsAssignedOnlyUnderTheMarkAtWhichItWasFoundEmpty() {
        refused(new OwnershipChange.Assign(5, "b", OwnershipChange.Assign.UNOWNED), "TRYAGAIN");
        apply(new OwnershipChange.Migrate("a", 5, "b"));
        TopologyChange stale = new OwnershipChange.Assign(5, "b", stamp());
        apply(new OwnershipChange.Stabilize("a", 5));
        apply(new OwnershipChange.Migrate("a", 5, "b"));
        refused(stale, "TRYAGAIN");

        TopologyChange current = new OwnershipChange.Assign(5, "b", stamp());
        apply(new OwnershipChange.Import("b", 5, "a"));
        apply(new OwnershipChange.Migrate("a", 5, "b"));
        apply(current);
        apply(current);

        assertThat(shard().slots()).hasToString("0-4 6-99");
        assertThat(topology.shard("B").slots()).hasToString("5 100-199");
        assertThat(shard().migrating()).isEmpty();
        assertThat(topology.shard("B").importing()).isEmpty();
    }

    @Test
    void theSlotsOfAShardAreTakenFromItOnlyOnceItIsDown() {
        TopologyChange release = new OwnershipChange.Release("b", SlotSet.of(5));
        refused(new OwnershipChange.Claim("b", SlotSet.range(99, 300)), "is already busy");
        refused(new OwnershipChange.Release("b", SlotSet.range(199, 200)), "Slot 200 is already unassigned");
        apply(new MembershipChange.Verdict("a", 0, true));
        refused(release, "served by another node");

        apply(new MembershipChange.Verdict("r", 0, true));
        apply(release);

        assertThat(topology.ownerOf(5)).isNull();
    }

    @Test
    void aPrimaryWithSlotsIsForgottenOnlyOnceItHasFailed() {
        TopologyChange forget = new MembershipChange.Forget("a", "b");
        refused(forget, "still serves slots");

        apply(new MembershipChange.Verdict("a", 0, true));
        apply(forget);
        apply(forget);

        assertThat(shard().isLedBy("r")).isTrue();
        refused(new MembershipChange.Forget("x", "b"), "Unknown node x");
    }

    @Test
    void aPrimaryThatImportsItsFirstSlotCannotLeave() {
        apply(new MembershipChange.Join(node("c"), 0, SlotSet.NONE));
        apply(new OwnershipChange.Import("c", 5, "a"));

        refused(new MembershipChange.Forget("c", "b"), "imports one");
        refused(new MembershipChange.Replicate("c", "b"), "must be empty");
    }

    @Test
    void aShardThatGoesTakesTheMovesToItAlong() {
        apply(new OwnershipChange.Migrate("a", 5, "b"));
        apply(new MembershipChange.Forget("b", "b"));

        assertThat(topology.shards()).containsOnlyKeys("A");
        assertThat(shard().migrating()).isEmpty();
    }

    @Test
    void aPrimaryWithoutSlotsTakesItsReplicasAlongToAnotherShard() {
        refused(new MembershipChange.Replicate("a", "b"), "must be empty");
        refused(new MembershipChange.Replicate("b", "r"), "only replicate a master");
        apply(new OwnershipChange.Release("a", shard().slots()));
        apply(new MembershipChange.Replicate("a", "b"));

        assertThat(topology.replicasOf(topology.shard("B")))
                .extracting(Node::id)
                .containsExactly("a", "r");
        assertThat(topology.shard("B").inSync()).containsExactly("b");
    }

    @Test
    void aVerdictOnAnEarlierProcessIsIgnored() {
        apply(new MembershipChange.Restart("b", 9));
        apply(new MembershipChange.Verdict("b", 0, true));

        assertThat(topology.node("b").failed()).isFalse();
    }

    @Test
    void dataThatIsCutShortOrNewerIsRefused() {
        byte[] whole = RecordCodec.encode(Topology.class, topology);
        for (int length = 0; length < whole.length; length++) {
            byte[] part = Arrays.copyOf(whole, length);
            assertThatThrownBy(() -> RecordCodec.decode(Topology.class, part)).isInstanceOf(ClusterException.class);
        }
        whole[0]++;
        assertThatThrownBy(() -> RecordCodec.decode(Topology.class, whole)).hasMessageContaining("this version");
    }

    /** Logs outlast upgrades, so renaming a change or reordering its components must not go unnoticed. */
    @Test
    void theStoredFormIsThatOfVersionOne() {
        assertThat(HexFormat.of()
                        .formatHex(RecordCodec.encode(
                                TopologyChange.class, new LeadershipChange.Promote("r", "A", 2, true))))
                .isEqualTo("01" + "0000000750726f6d6f7465" + "0000000172" + "0000000141" + "0000000000000002" + "01");
    }

    /** Everything passes through its stored form. */
    private void apply(TopologyChange change) {
        Topology next = topology.after(
                RecordCodec.decode(TopologyChange.class, RecordCodec.encode(TopologyChange.class, change)));
        topology = RecordCodec.decode(Topology.class, RecordCodec.encode(Topology.class, next));
        assertThat(topology).isEqualTo(next);
    }

    private void refused(TopologyChange change, String reason) {
        assertThatThrownBy(() -> topology.after(change))
                .isInstanceOf(ClusterException.class)
                .hasMessageContaining(reason);
    }

    private Shard shard() {
        return topology.shard("A");
    }

    private long stamp() {
        return requireNonNull(shard().migrating().get(5)).stamp();
    }

    private TopologyChange trust(String... members) {
        return new LeadershipChange.Trust("a", "A", shard().revision(), Set.of(members));
    }

    private TopologyChange promote(String node, boolean allowDataLoss) {
        return new LeadershipChange.Promote(node, "A", shard().revision(), allowDataLoss);
    }

    private static Node node(String id) {
        return new Node(id, 0, id.toUpperCase(Locale.ROOT), new NodeEndpoint("host", 1, 0, 2, "", ""), false);
    }
}
