package io.mortise.testkit.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** A list as an {@link ArrayList}. */
final class ListModel extends ValueModel<ListValue> {

    private final List<Bytes> list = new ArrayList<>();

    ListModel(SeededRandom seeded, Elements elements) {
        super(ListValue.class, seeded, elements);
    }

    @Override
    public int size() {
        return list.size();
    }

    @Override
    Set<String> encodings() {
        return Set.of("listpack", "quicklist");
    }

    @Override
    void add(ListValue value) {
        Bytes element = seeded.oneIn(4) ? likelyElement() : elements.next(seeded);
        End end = anyEnd();
        if (searchesNow()) {
            Bytes pivot = likelyElement();
            int found = list.indexOf(pivot);
            assertEquals(found >= 0, value.insert(pivot, end, element));
            if (found >= 0) {
                list.add(end == End.LEFT ? found : found + 1, element);
            }
        } else {
            list.add(end == End.LEFT ? 0 : size(), element);
            value.push(end, element);
        }
    }

    @Override
    boolean remove(ListValue value) {
        End end = anyEnd();
        if (searchesNow()) {
            removeEqual(value, likelyElement(), end, seeded.oneIn(3) ? Long.MAX_VALUE : 1 + seeded.below(3));
        } else if (seeded.oneIn(20)) {
            int count = seeded.below(size() / 20 + 4);
            int dropped = Math.min(count, size());
            list.subList(end == End.LEFT ? 0 : size() - dropped, end == End.LEFT ? dropped : size())
                    .clear();
            value.drop(end, count);
        } else {
            Bytes expected = list.remove(end == End.LEFT ? 0 : size() - 1);
            Bytes popped = value.pop(end);
            value.push(end, seeded.bytes(expected.length()));
            value.drop(end, 1);
            assertEquals(expected, popped, "a popped element is a copy");
        }
        return true;
    }

    @Override
    void update(ListValue value) {
        int index = seeded.below(size());
        Bytes element = elements.next(seeded);
        list.set(index, element);
        value.set(index, element);
    }

    @Override
    void query(ListValue value) {
        int index = seeded.below(size());
        assertEquals(list.get(index), value.get(index));
        End towards = anyEnd();
        int limit = 1 + seeded.below(seeded.oneIn(20) ? 1000 : 5);
        List<Bytes> visited = new ArrayList<>();
        value.visit(index, towards, element -> visited.add(element) && visited.size() < limit);
        if (towards == End.LEFT) {
            Collections.reverse(visited);
            assertEquals(list.subList(Math.max(index + 1 - limit, 0), index + 1), visited);
        } else {
            assertEquals(list.subList(index, Math.min(index + limit, size())), visited);
        }
    }

    @Override
    Consumer<ListValue> contentsCheck() {
        List<Bytes> expected = List.copyOf(list);
        return value -> {
            List<Bytes> visited = new ArrayList<>();
            if (!value.isEmpty()) {
                value.visit(0, End.RIGHT, visited::add);
            }
            assertEquals(expected, visited);
        };
    }

    private void removeEqual(ListValue value, Bytes element, End from, long limit) {
        long removed = 0;
        for (; removed < limit && list.contains(element); removed++) {
            list.remove(from == End.LEFT ? list.indexOf(element) : list.lastIndexOf(element));
        }
        assertEquals(removed, value.remove(element, from, limit));
    }

    /** Searches take linear time, so a long list gets fewer. */
    private boolean searchesNow() {
        return seeded.oneIn(3 + size() / 300);
    }

    private Bytes likelyElement() {
        return list.isEmpty() || seeded.oneIn(8) ? elements.next(seeded) : seeded.oneOf(list);
    }

    private End anyEnd() {
        return seeded.oneIn(2) ? End.LEFT : End.RIGHT;
    }
}
