package io.mortise.testkit.engine;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Value;
import java.util.List;

/**
 * The model of a collection whose elements have distinct names, and that can be scanned.
 *
 * @param <V> the type's interface
 * @param <T> what goes with a name
 */
abstract class KeyedModel<V extends Value, T> extends ValueModel<V> {

    final RandomPickMap<T> pool = new RandomPickMap<>();

    KeyedModel(Class<V> valueInterface, SeededRandom seeded, Elements elements) {
        super(valueInterface, seeded, elements);
    }

    @Override
    public final int size() {
        return pool.size();
    }

    final Bytes likelyName() {
        return pool.likelyName(seeded, elements);
    }

    /** Takes one step of a walk, checks what it visits against the model, and adds copies of the names to the list. */
    abstract long scan(Value value, long cursor, int count, List<Bytes> visited);

    /** Removes the element from both, if it is there. */
    abstract void remove(Value value, Bytes name);

    @Override
    final boolean remove(V value) {
        if (!removeMany(value)) {
            remove(value, likelyName());
        }
        return true;
    }

    /** Perhaps removes elements in a way that only this type has, and tells whether it did. */
    boolean removeMany(V value) {
        return false;
    }
}
