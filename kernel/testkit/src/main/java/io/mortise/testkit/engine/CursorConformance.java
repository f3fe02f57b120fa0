package io.mortise.testkit.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Walks by cursor over hashes, sets and sorted sets. */
abstract class CursorConformance extends ConformanceFixture {

    private static final List<Long> ODD_CURSORS =
            List.of(0L, 1L, -1L, 123_456_789L, 1L << 32, Long.MAX_VALUE, Long.MIN_VALUE);

    CursorConformance(EngineUnderTest subject) {
        super(subject);
    }

    @ParameterizedTest
    @EnumSource(names = {"SET", "HASH", "SORTED_SET"})
    void aWalkMissesNothingWhileTheValueGrowsOrShrinks(ValueType type) {
        Key key = key("key");
        ValueModel<?> model = create(key, type, Elements.SHORT, 600);
        Value value = find(key).value();
        Scans.assertComplete(model, value, 10, () -> model.churn(3, value));
        Scans.assertComplete(model, value, 30, () -> model.growTo(Math.min(model.size() + 300, 4000), value));
        Scans.assertComplete(model, value, 100, () -> model.shrinkTo(Math.max(model.size() - 300, 100), value));
        Scans.assertComplete(model, value, 1, () -> {});
    }

    @ParameterizedTest
    @EnumSource(names = {"SET", "HASH", "SORTED_SET"})
    void removingWhatAWalkGivesEmptiesTheValue(ValueType type) {
        Scans.assertDrains(
                create(key("key"), type, Elements.SHORT, 3000), find(key("key")).value(), 20);
    }

    @ParameterizedTest
    @EnumSource(names = {"SET", "HASH", "SORTED_SET"})
    void aCompactValueIsVisitedWholeWhateverTheCursor(ValueType type) {
        KeyedModel<?, ?> model = (KeyedModel<?, ?>) create(key("key"), type, Elements.SHORT, 20);
        for (long cursor : ODD_CURSORS) {
            List<Bytes> visited = new ArrayList<>();
            assertEquals(0, model.scan(find(key("key")).value(), cursor, 1, visited));
            assertThat(visited).containsExactlyInAnyOrderElementsOf(model.pool.names());
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SET", "HASH", "SORTED_SET"})
    void aLargeValueTakesAnyCursorAndGivesAboutAsManyAsAsked(ValueType type) {
        KeyedModel<?, ?> model = (KeyedModel<?, ?>) create(key("key"), type, Elements.SHORT, LARGE);
        Value value = find(key("key")).value();
        for (long cursor : ODD_CURSORS) {
            List<Bytes> visited = new ArrayList<>();
            assertThat(model.scan(value, cursor, 20, visited)).isBetween(0L, (1L << 53) - 1);
            assertThat(visited).hasSizeBetween(cursor == 0 ? 4 : 0, 200);
        }
        Scans.assertComplete(model, value, Integer.MAX_VALUE, () -> {});
    }
}
