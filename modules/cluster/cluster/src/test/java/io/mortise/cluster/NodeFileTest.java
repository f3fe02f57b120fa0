package io.mortise.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.cluster.topology.SlotSet;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NodeFileTest {

    private final Path path;

    NodeFileTest(@TempDir Path folder) {
        path = folder.resolve("nodes.conf");
    }

    @Test
    void aNewNodeKeepsTheIdThatItIsGiven() throws IOException {
        NodeFile first = NodeFile.open(path);

        assertThat(first.id()).matches("[0-9a-f]{40}");
        assertThat(NodeFile.open(path)).isEqualTo(first);
    }

    @Test
    void itIsReadBackAlsoWithTheLineEndsOfWindows() throws IOException {
        SlotSet slots = SlotSet.range(0, 99).plus(SlotSet.of(16383));
        NodeFile file = new NodeFile(NodeFile.newId(), NodeFile.newId(), false, 7, slots);
        file.write(path);
        Files.writeString(path, Files.readString(path).replace("\n", "\r\n"));

        assertThat(NodeFile.open(path)).isEqualTo(file);
    }

    @Test
    void thatOfRedisIsRefusedAndLeftAlone() throws IOException {
        String theirs =
                NodeFile.newId() + " :0@0 myself,master - 0 0 0 connected\nvars currentEpoch 0 lastVoteEpoch 0\n";
        Files.writeString(path, theirs);

        assertThatThrownBy(() -> NodeFile.open(path)).hasMessageContaining("was not written by Mortise");
        assertThat(path).hasContent(theirs);
    }

    @ParameterizedTest
    @ValueSource(strings = {"slots 16384", "slots 5-1", "slots -", "slots 99999999999", "slot"})
    void aDamagedOneIsRefused(String lastLine) throws IOException {
        NodeFile.open(path);
        Files.writeString(path, Files.readString(path).replace("slots ", lastLine));

        assertThatThrownBy(() -> NodeFile.open(path))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("damaged");
    }
}
