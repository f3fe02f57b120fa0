package io.mortise.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.cluster.topology.MembershipChange;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.NodeEndpoint;
import io.mortise.cluster.topology.RecordCodec;
import io.mortise.cluster.topology.TopologyChange;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TopologyStoreTest {

    @Test
    void aRefusedChangeIsAnsweredButAnUnreadableOneIsNot(@TempDir Path folder) {
        NodeFile file = NodeFile.blank("a");
        Node self = new Node("a", 0, file.shard(), new NodeEndpoint("host", 1, 0, 2, "", ""), false);
        TopologyStore store = new TopologyStore(folder.resolve("nodes.conf"), file, self, () -> {});
        byte[] change = RecordCodec.encode(TopologyChange.class, new MembershipChange.Forget("stranger", "a"));
        assertThat(store.apply(change)).asString().contains("Unknown node");
        assertThat(store.hasUnreadableEntry()).isFalse();

        change[0]++;
        assertThatThrownBy(() -> store.apply(change)).hasMessageContaining("cannot read");
        assertThat(store.hasUnreadableEntry()).isTrue();
    }
}
