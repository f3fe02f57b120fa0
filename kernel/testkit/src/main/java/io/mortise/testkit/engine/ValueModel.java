package io.mortise.testkit.engine;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.mortise.api.engine.Entry;
import io.mortise.api.value.Value;
import java.util.Set;
import java.util.function.Consumer;

/**
 * The plainest possible version of a type, kept in step with a value under test. Each operation is done to both, and
 * their answers are compared. A new type needs one subclass, and a line in {@link ValueModels#of}.
 *
 * @param <V> the type's interface
 */
public abstract class ValueModel<V extends Value> {

    final SeededRandom seeded;
    final Elements elements;
    private final Class<V> valueInterface;

    ValueModel(Class<V> valueInterface, SeededRandom seeded, Elements elements) {
        this.valueInterface = valueInterface;
        this.seeded = seeded;
        this.elements = elements;
    }

    /** The number of elements. For a string it is the number of times it has grown. */
    public abstract int size();

    /** Does random operations of all kinds until there are at least that many elements. */
    public final void growTo(int size, Value value) {
        while (size() < size) {
            add(valueInterface.cast(value));
            churn(seeded.below(2), value);
        }
    }

    /** Does random operations of all kinds until at most that many elements are left. A string stays as it is. */
    public final void shrinkTo(int size, Value value) {
        while (size() > size && remove(valueInterface.cast(value))) {
            churn(seeded.below(2), value);
        }
    }

    /** Does that many random operations, which leave the size about as it is. */
    public final void churn(int operations, Value value) {
        V typed = valueInterface.cast(value);
        for (int operation = 0; operation < operations; operation++) {
            if (size() > 0) {
                update(typed);
            }
            if (size() > 0) {
                query(typed);
            }
            assertEquals(expectedSize(), value.size());
        }
    }

    /** Compares the whole value with the model. */
    public final void verify(Value value) {
        snapshot().accept(value);
    }

    /** A check, safe on any thread, that a value is as the model is now. It uses only what a frozen value supports. */
    public final Consumer<Value> snapshot() {
        long size = expectedSize();
        Consumer<V> contents = contentsCheck();
        return value -> {
            assertEquals(size, value.size());
            assertEquals(size == 0, value.isEmpty());
            contents.accept(valueInterface.cast(value));
        };
    }

    long expectedSize() {
        return size();
    }

    /** The names that {@link Entry#encoding()} may give. */
    abstract Set<String> encodings();

    /** An operation that usually adds an element. */
    abstract void add(V value);

    /** An operation that usually removes elements from a value that is not empty; false if the type has none. */
    abstract boolean remove(V value);

    /** An operation that changes a value that is not empty, and leaves its size about the same. */
    abstract void update(V value);

    /** An operation that reads part of a value that is not empty. */
    abstract void query(V value);

    abstract Consumer<V> contentsCheck();
}
