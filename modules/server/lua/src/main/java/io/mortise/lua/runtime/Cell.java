package io.mortise.lua.runtime;

import org.jspecify.annotations.Nullable;

/** Holds one value, in the way that {@link Values} describes: a variable that closures share, or a table's entry. */
class Cell extends HeapObject {
    static final int SIZE = 32;

    double number = Double.NaN;

    @Nullable
    Object reference;

    final @Nullable Object get() {
        return Values.box(number, reference);
    }

    final void set(@Nullable Object value) {
        number = Values.unbox(value);
        reference = Double.isNaN(number) ? value : null;
    }

    final boolean isNil() {
        return reference == null && Double.isNaN(number);
    }

    @Override
    long visit(Reachability walk) {
        walk.add(reference);
        return SIZE;
    }
}
