package io.mortise.testkit.engine;

import io.mortise.api.engine.FrozenValue;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.Value;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

/** Frozen views, while their key changes or goes. */
abstract class FreezeConformance extends ConformanceFixture {

    FreezeConformance(EngineUnderTest subject) {
        super(subject);
    }

    @Test
    void aViewKeepsItsContentsWhileTheValueChanges() {
        forEachForm((type, size) -> {
            Key key = key(type + ":" + size);
            ValueModel<?> model = create(key, type, Elements.SHORT, size);
            for (int target : new int[] {size, size + 600, size / 2, 0}) {
                Consumer<Value> unchanged = model.snapshot();
                try (FrozenValue frozen = find(key).freeze()) {
                    Value value = find(key).value();
                    model.churn(100, value);
                    model.growTo(target, value);
                    model.shrinkTo(target, value);
                    tidy();
                    unchanged.accept(frozen.value());
                }
                model.churn(20, find(key).value());
                model.verify(find(key).value());
            }
        });
    }

    @Test
    void twoViewsOfOneKeyAreIndependent() {
        assertOutlives((key, model) -> {
            model.churn(100, find(key).value());
            Consumer<Value> unchanged = model.snapshot();
            try (FrozenValue second = find(key).freeze()) {
                model.churn(100, find(key).value());
                unchanged.accept(second.value());
            }
            model.churn(100, find(key).value());
        });
    }

    @Test
    void aViewOutlivesItsKey() {
        assertOutlives((key, model) -> find(key).delete());
    }

    @Test
    void aViewOutlivesAStringThatReplacesItsValue() {
        assertOutlives((key, model) -> {
            int length = (int) find(key).value().size();
            find(key).setString(seeded.bytes(length), Expiry.NEVER);
        });
    }

    @Test
    void aViewIsUntouchedByChangesUnderTheKeyThatItsValueMovedTo() {
        assertOutlives((key, model) -> model.churn(
                100, partition.adopt(key("new " + key.name()), find(key)).value()));
    }

    @Test
    void aViewOutlivesItsStore() {
        assertOutlives((key, model) -> {
            close(store);
            useStore(seeded.hasher());
        });
    }

    @Test
    void anotherThreadReadsAndClosesAViewWhileTheValueChanges() {
        forEachForm((type, size) -> {
            Key key = key(type + ":" + size);
            ValueModel<?> model = create(key, type, Elements.SHORT, size);
            Consumer<Value> unchanged = model.snapshot();
            FrozenValue frozen = find(key).freeze();
            CompletableFuture<Void> reader = inThread(() -> {
                try (frozen) {
                    for (int read = 0; read < 10; read++) {
                        unchanged.accept(frozen.value());
                    }
                }
            });
            model.churn(1000, find(key).value());
            reader.join();
            model.verify(find(key).value());
        });
    }

    private void assertOutlives(BiConsumer<Key, ValueModel<?>> event) {
        forEachForm((type, size) -> {
            Key key = key(type + ":" + size);
            ValueModel<?> model = create(key, type, Elements.SHORT, size);
            Consumer<Value> unchanged = model.snapshot();
            try (FrozenValue frozen = find(key).freeze()) {
                event.accept(key, model);
                tidy();
                createStrings("after " + key.name(), 200);
                unchanged.accept(frozen.value());
            }
        });
    }
}
