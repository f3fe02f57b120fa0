package io.mortise.testkit.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.Value;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** A set as a map whose values mean nothing. */
final class SetModel extends KeyedModel<SetValue, Boolean> {

    SetModel(SeededRandom seeded, Elements elements) {
        super(SetValue.class, seeded, elements);
    }

    @Override
    Set<String> encodings() {
        return Set.of("intset", "listpack", "hashtable");
    }

    @Override
    void add(SetValue value) {
        add(value, elements.next(seeded));
    }

    @Override
    void remove(Value value, Bytes member) {
        assertEquals(pool.remove(member) != null, ((SetValue) value).remove(member));
    }

    @Override
    void update(SetValue value) {
        remove(value, likelyName());
        add(value, seeded.oneIn(4) ? likelyName() : elements.next(seeded));
    }

    @Override
    void query(SetValue value) {
        Bytes member = likelyName();
        assertEquals(pool.get(member) != null, value.contains(member));
        assertEquals(true, pool.get(value.randomMember(seeded.random())));
    }

    @Override
    long scan(Value value, long cursor, int count, List<Bytes> visited) {
        return ((SetValue) value).scan(cursor, count, member -> {
            assertEquals(true, pool.get(member));
            visited.add(member.copy());
        });
    }

    @Override
    Consumer<SetValue> contentsCheck() {
        Map<Bytes, Boolean> expected = pool.copy();
        return value -> {
            Map<Bytes, Boolean> visited = new HashMap<>();
            value.forEach(member -> assertNull(visited.put(member, true), "a member was visited twice"));
            assertEquals(expected, visited);
        };
    }

    private void add(SetValue value, Bytes member) {
        assertEquals(pool.put(member, true) == null, value.add(member));
    }
}
