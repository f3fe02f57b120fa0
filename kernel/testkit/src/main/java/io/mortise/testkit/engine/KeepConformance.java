package io.mortise.testkit.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.mortise.api.keyspace.Key;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Keeping a persistent engine's store, and opening it again. */
abstract class KeepConformance extends ConformanceFixture {

    private static final long TIME = 1_800_000_000_000L;

    KeepConformance(EngineUnderTest subject) {
        super(subject);
    }

    @Test
    void aKeptStoreReopensWithAllItsDataAndTakesMore() throws IOException {
        if (!engine.isPersistent()) {
            assertThrows(IOException.class, store::keep);
            return;
        }
        Map<Key, ValueModel<?>> models = new HashMap<>();
        forEachForm((type, size) -> {
            Key key = key(type + ":" + size);
            models.put(key, create(key, type, Elements.ANY, size));
        });
        List<Key> strings = createStrings("key", 2000);
        find(strings.get(0)).setExpiresAt(TIME);
        for (int restart = 0; restart < 2; restart++) {
            keepAndReopen();
            assertEquals(models.size() + strings.size(), partition.size());
            assertEquals(1, partition.expiringSize());
            assertEquals(TIME, find(strings.get(0)).expiresAt());
            strings.forEach(key -> assertEquals(key.name(), string(find(key))));
            models.forEach((key, model) -> {
                model.verify(find(key).value());
                model.churn(50, find(key).value());
            });
        }
    }
}
