package io.mortise.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.cluster.topology.Change;
import io.mortise.cluster.topology.Codec;
import io.mortise.cluster.topology.Endpoint;
import io.mortise.cluster.topology.Membership;
import io.mortise.cluster.topology.Node;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopologyLedgerTest {

    @Test
    void aRefusedChangeIsAnsweredButAnUnreadableOneIsNot(@TempDir Path folder) {
        NodeFile file = NodeFile.blank("a");
        Node self = new Node("a", 0, file.shard(), new Endpoint("host", 1, 0, 2, "", ""), false);
        Ledger ledger = new Ledger(folder.resolve("nodes.conf"), file, self, () -> {});
        byte[] change = Codec.encode(Change.class, new Membership.Forget("stranger", "a"));
        assertThat(ledger.apply(change)).asString().contains("Unknown node");
        assertThat(ledger.isAstray()).isFalse();

        change[0]++;
        assertThatThrownBy(() -> ledger.apply(change)).hasMessageContaining("cannot read");
        assertThat(ledger.isAstray()).isTrue();
    }
}
