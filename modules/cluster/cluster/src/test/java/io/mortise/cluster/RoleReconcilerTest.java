package io.mortise.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.cluster.topology.Shard;
import java.util.HashSet;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the invariants of {@link RoleReconciler} against a simulated shard. */
class RoleReconcilerTest {

    private static final int SEEDS = Integer.getInteger("rounds", 60);
    private static final int STORMY_STEPS = 10_000;

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void everyMemberOfTheInSyncSetHasEveryAcknowledgedWrite(int size) {
        long epochs = 0;
        long writes = 0;
        for (int seed = 0; seed < SEEDS; seed++) {
            SimulatedShard shard = new SimulatedShard(seed, size);
            for (int step = 0; step < STORMY_STEPS; step++) {
                Shard before = shard.agreed();
                shard.step();
                if (step % 20 == 0 || !before.equals(shard.agreed())) {
                    check(shard, seed);
                }
            }
            epochs += shard.agreed().epoch();
            writes += shard.acknowledged.size();
        }
        assertThat(epochs).as("the storms bring failovers").isGreaterThan(5L * SEEDS);
        assertThat(writes).as("and leave time to write").isGreaterThan(50L * SEEDS);
    }

    @Test
    void afterAnyStormEveryReplicaIsInSyncAgainAndWritesGoOn() {
        for (int seed = 0; seed < SEEDS; seed++) {
            SimulatedShard shard = new SimulatedShard(seed, 3);
            IntStream.range(0, 3000).forEach(step -> shard.step());
            shard.calm();
            IntStream.range(0, 12_000).forEach(step -> shard.step());
            int before = shard.acknowledged.size();
            IntStream.range(0, 1000).forEach(step -> shard.step());

            assertThat(shard.agreed().inSync()).as("seed %d", seed).hasSize(3);
            assertThat(shard.acknowledged).as("seed %d", seed).hasSizeGreaterThan(before);
            check(shard, seed);
        }
    }

    private static void check(SimulatedShard shard, int seed) {
        for (SimulatedShard.Member member : shard.members) {
            if (shard.agreed().inSync().contains(member.self.id()) && !member.hasUnreportedLoss()) {
                assertThat(new HashSet<>(member.data).containsAll(shard.acknowledged))
                        .withFailMessage(() -> "Seed " + seed + ": " + member.self.id() + " lacks acknowledged writes")
                        .isTrue();
            }
        }
    }
}
