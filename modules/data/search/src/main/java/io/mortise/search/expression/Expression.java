package io.mortise.search.expression;

import org.jspecify.annotations.Nullable;

/** A parsed expression. Thread-safe. */
@FunctionalInterface
public interface Expression {

    /**
     * @param row has each property in the slot that the parser was given for it
     * @throws CommandException if a value has the wrong type
     */
    @Nullable
    Object evaluate(@Nullable Object[] row);
}
