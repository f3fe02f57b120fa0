package io.mortise.testkit.engine;

import io.mortise.api.bytes.Bytes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A map from names, one of which can be picked at random in constant time. */
final class RandomPickMap<V> {

    private final Map<Bytes, V> values = new HashMap<>();
    private final Map<Bytes, Integer> places = new HashMap<>();
    private final List<Bytes> names = new ArrayList<>();
    private Consumer<Bytes> removalListener = name -> {};

    int size() {
        return names.size();
    }

    List<Bytes> names() {
        return Collections.unmodifiableList(names);
    }

    void forEach(BiConsumer<Bytes, V> visitor) {
        values.forEach(visitor);
    }

    Map<Bytes, V> copy() {
        return new HashMap<>(values);
    }

    @Nullable
    V get(Bytes name) {
        return values.get(name);
    }

    @Nullable
    V put(Bytes name, V value) {
        if (places.putIfAbsent(name, names.size()) == null) {
            names.add(name);
        }
        return values.put(name, value);
    }

    @Nullable
    V remove(Bytes name) {
        Integer place = places.remove(name);
        if (place != null) {
            removalListener.accept(name);
            Bytes last = names.remove(names.size() - 1);
            if (place < names.size()) {
                names.set(place, last);
                places.put(last, place);
            }
        }
        return values.remove(name);
    }

    /** Runs the action, and tells the listener of each name that it removes. */
    void onRemoval(Consumer<Bytes> listener, Runnable action) {
        removalListener = listener;
        action.run();
        removalListener = name -> {};
    }

    /** Three times in four a name that is there; otherwise one that probably is not. */
    Bytes likelyName(SeededRandom seeded, Elements elements) {
        return names.isEmpty() || seeded.oneIn(4) ? elements.next(seeded) : seeded.oneOf(names);
    }
}
