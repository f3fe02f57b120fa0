package io.mortise.engines.paged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.StoreContext;
import io.mortise.api.value.ValueType;
import io.mortise.testkit.engine.Elements;
import io.mortise.testkit.engine.ValueModel;
import io.mortise.testkit.engine.ValueModels;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** A store's files: when they appear and go, and reopening them. */
class KeepTest extends StoreFixture {

    KeepTest() {
        super(new MemoryEngine(MemoryEngine.TINY, 1 << 20));
    }

    @Test
    void aStoreHasFilesFromItsFirstWriteUntilItIsClosed() throws IOException {
        assertThat(partition.find(key("key"))).isNull();
        store.keep();
        assertThat(folder).doesNotExist();
        open();
        set("key", Bytes.EMPTY);
        assertThat(folder).isNotEmptyDirectory();
        store.close();
        assertThat(folder).doesNotExist();
        open();
    }

    @Test
    void everyTypeComesBackAndGoesOnChanging() throws IOException {
        Map<String, ValueModel<?>> models = new HashMap<>();
        for (ValueType type : ValueType.values()) {
            for (int size : new int[] {3, 700}) {
                ValueModel<?> model = ValueModels.of(type, seeded, Elements.ANY);
                model.growTo(
                        size, partition.create(key(type + ":" + size), type).value());
                models.put(type + ":" + size, model);
            }
        }
        for (int round = 0; round < 2; round++) {
            store.keep();
            open();
            models.forEach((name, model) -> {
                model.verify(find(name).value());
                model.churn(50, find(name).value());
            });
        }
    }

    @Test
    void keysWithTheSameHashAndTheirTimesComeBack() throws IOException {
        for (int number = 0; number < 500; number++) {
            set("key" + number, Bytes.of(number)).setExpiresAt(1000 + number);
        }
        store.keep();
        open();
        assertEquals(500, partition.size());
        assertEquals(500, partition.expiringSize());
        assertEquals(Bytes.of(499), get("key499"));
        assertTrue(store.hasChores(0, 1001));
        assertThat(partition.due(1002, 10)).containsExactly(Bytes.of("key0"), Bytes.of("key1"));
    }

    @Test
    void filesWrittenUnderAnotherSeedAreRefusedAndLeftAlone() throws IOException {
        set("key", Bytes.of("value"));
        store.keep();
        assertThatThrownBy(() -> engine.open(new StoreContext(1, seeded.hasher(), folder)))
                .isInstanceOf(UncheckedIOException.class)
                .hasMessageContaining("another hash seed");
        open();
        assertEquals(Bytes.of("value"), get("key"));
    }

    @Test
    void filesThatWereNotKeptSinceTheyWereReopenedAreRefused() throws IOException {
        set("key", Bytes.of("value"));
        store.keep();
        open();
        assertThatThrownBy(this::open).hasMessageContaining("not closed cleanly");
    }
}
