package io.mortise.testkit.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** Checks of what hashes, sets and sorted sets promise about a walk by cursor. */
public final class Scans {

    private static final long CURSOR_LIMIT = 1L << 53;
    private static final int MAX_STEPS = 100_000;

    private Scans() {}

    /** Walks the value, with a change after each step, and checks that all that was there throughout was visited. */
    public static void assertComplete(ValueModel<?> model, Value value, int count, Runnable change) {
        KeyedModel<?, ?> keyed = (KeyedModel<?, ?>) model;
        Set<Bytes> unseen = new HashSet<>(keyed.pool.names());
        walk(keyed, value, count, visited -> {
            visited.forEach(unseen::remove);
            keyed.pool.onRemoval(unseen::remove, change);
        });
        assertThat(unseen).as("elements that were never visited").isEmpty();
    }

    /** Empties the value as a careful client does, by removing what each step of a walk gives it. */
    public static void assertDrains(ValueModel<?> model, Value value, int count) {
        KeyedModel<?, ?> keyed = (KeyedModel<?, ?>) model;
        walk(keyed, value, count, visited -> visited.forEach(name -> keyed.remove(value, name)));
        assertEquals(0, value.size());
    }

    private static void walk(KeyedModel<?, ?> model, Value value, int count, Consumer<List<Bytes>> afterStep) {
        long cursor = 0;
        int steps = 0;
        do {
            List<Bytes> visited = new ArrayList<>();
            cursor = model.scan(value, cursor, count, visited);
            assertTrue(cursor >= 0 && cursor < CURSOR_LIMIT, "the cursor is out of range");
            assertTrue(++steps < MAX_STEPS, "the walk does not end");
            afterStep.accept(visited);
        } while (cursor != 0);
    }
}
