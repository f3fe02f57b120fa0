package io.mortise.search;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class StampedEntriesTest {

    private final StampedEntries first = StampedEntries.of(Map.of(
            "index:changed", entry("old"),
            "stamp:index:changed", entry("1"),
            "index:dropped", entry("old"),
            "stamp:index:dropped", entry("2"),
            "index:standalone", entry("a")));
    private final StampedEntries second = StampedEntries.of(Map.of(
            "index:changed", entry("new"),
            "stamp:index:changed", entry("3"),
            "stamp:index:dropped", entry("4"),
            "index:standalone", entry("b")));

    @Test
    void shardsComeToTheSameDefinitionsInEitherOrder() {
        assertThat(first.digest()).isNotEqualTo(second.digest());
        assertThat(merged(first, second).digest())
                .isEqualTo(merged(second, first).digest());
    }

    @Test
    void aShardThatHasMissedChangesTakesThemAndUndoesNone() {
        assertThat(changesFor(first))
                .isEqualTo(Map.of(
                        "index:changed", entry("new"), "index:dropped", Bytes.EMPTY, "index:standalone", entry("b")));
        assertThat(changesFor(second)).isEmpty();
    }

    @Test
    void aDamagedValueIsRefused() {
        assertThatThrownBy(() -> StampedEntries.decode(List.of(Bytes.of("alias:a"), Bytes.of(1), Bytes.of("x"))))
                .isInstanceOf(CommandException.class)
                .hasMessageContaining("damaged");
    }

    private Map<String, Bytes> changesFor(StampedEntries shard) {
        Map<String, Bytes> changes = new HashMap<>();
        merged(first, second).forEachNewerThan(shard, (name, version) -> changes.put(name, version.value()));
        return changes;
    }

    private static StampedEntries merged(StampedEntries one, StampedEntries other) {
        return StampedEntries.decode(
                Stream.concat(one.encode().stream(), other.encode().stream()).toList());
    }

    private static Bytes entry(String text) {
        return Entry.encode(List.of(text));
    }
}
