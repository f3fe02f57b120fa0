package io.mortise.testkit.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What stays valid while something else changes. */
abstract class HandleConformance extends ConformanceFixture {

    HandleConformance(EngineUnderTest subject) {
        super(subject);
    }

    @Test
    void handlesAndViewsSurviveAnyChangeToOtherKeys() {
        List<Key> others = createStrings("other", 2000);
        List<Runnable> checks = new ArrayList<>();
        forEachForm((type, size) -> {
            Key key = key(type + ":" + size);
            ValueModel<?> model = create(key, type, Elements.SHORT, size);
            Entry entry = find(key);
            Value value = entry.value();
            Bytes name = entry.name();
            checks.add(() -> {
                assertEquals(key.name(), name);
                model.verify(value);
                model.growTo(size + 3, value);
                entry.setUsage(size);
                assertEquals(size, find(key).usage());
                model.verify(find(key).value());
            });
        });
        for (Key key : createStrings("string", 200)) {
            Bytes view = string(find(key));
            checks.add(() -> assertEquals(key.name(), view));
        }

        List<Key> more = createStrings("more", 6000);
        others.forEach(key -> find(key).setString(Elements.ANY.next(seeded), Expiry.NEVER));
        Stream.concat(others.stream(), more.stream()).forEach(key -> find(key).delete());
        checks.forEach(Runnable::run);
    }

    @Test
    void aViewOfOneKeyCanBeWrittenToOthers() {
        for (int length : new int[] {20, 900, 100_000}) {
            Bytes content = seeded.bytes(length);
            Bytes view = string(partition.createString(key("source" + length), content, Expiry.NEVER));
            ListValue list = (ListValue)
                    partition.create(key("list" + length), ValueType.LIST).value();
            for (int copy = 0; copy < 30_000 / length + 2; copy++) {
                Entry entry = partition.createString(key(length + ":" + copy), view, Expiry.NEVER);
                assertEquals(content, string(entry));
                entry.setString(view.slice(1, length), Expiry.NEVER);
                assertEquals(content.slice(1, length), string(entry));
                list.push(End.LEFT, view);
                assertEquals(content, list.get(0));
            }
        }
    }

    @Test
    void twoCollectionsCanBeWrittenInTurn() {
        for (ValueType type : ValueType.values()) {
            ValueModel<?> first = ValueModels.of(type, seeded, Elements.SHORT);
            ValueModel<?> second = ValueModels.of(type, seeded, Elements.SHORT);
            Value firstValue = partition.create(key("first " + type), type).value();
            Value secondValue = partition.create(key("second " + type), type).value();
            for (int size = 1; size < 600; size++) {
                first.growTo(size, firstValue);
                second.growTo(size, secondValue);
            }
            first.verify(find(key("first " + type)).value());
            second.verify(find(key("second " + type)).value());
        }
    }

    @Test
    void markAndUsageSpoilNothing() {
        forEachForm((type, size) -> {
            Key key = key(type + ":" + size);
            ValueModel<?> model = create(key, type, Elements.SHORT, size);
            Entry held = find(key);
            Value value = held.value();
            Bytes name = held.name();
            find(key).setUsage(77);
            find(key).setMarked(true);
            assertEquals(key.name(), name);
            model.verify(value);
            model.growTo(size + 3, value);
            assertEquals(77, find(key).usage());
            assertTrue(find(key).isMarked());
        });
    }
}
