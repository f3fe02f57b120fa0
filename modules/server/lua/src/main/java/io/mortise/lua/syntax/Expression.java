package io.mortise.lua.syntax;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** An expression. Its line, where it has one, is the line that an error in it reports. */
public sealed interface Expression {
    /** Whether it gives any number of values when it is the last of a list. */
    default boolean isMultiple() {
        return this instanceof Call || this instanceof Varargs;
    }

    /** The expression within any parentheses around it. */
    default Expression withoutParentheses() {
        return this instanceof Parenthesized parenthesized
                ? parenthesized.inner().withoutParentheses()
                : this;
    }

    /** The value is null for nil, a {@code Boolean}, a {@code Double} or a {@code String}. */
    record Constant(@Nullable Object value) implements Expression {
        public boolean isTrue() {
            return value instanceof Boolean truth ? truth : value != null;
        }
    }

    /** {@code ...} */
    record Varargs() implements Expression {}

    /** The name of a variable of the same function, or of an outer one. */
    sealed interface Reference extends Expression {
        Variable variable();
    }

    record Local(Variable variable) implements Reference {}

    /** The index is the variable's place among the function's {@link FunctionBody#upvalues()}. */
    record Upvalue(Variable variable, int index) implements Reference {}

    record Global(String name, int line) implements Expression {}

    record Function(FunctionBody body) implements Expression {}

    /** A table constructor. */
    record Table(List<Field> fields) implements Expression {}

    /** An entry of a table constructor. An item of its list has no key. */
    record Field(@Nullable Expression key, Expression value, int line) {}

    record Parenthesized(Expression inner) implements Expression {}

    record Not(Expression operand) implements Expression {}

    record Negation(Expression operand, int line) implements Expression {}

    record Length(Expression operand, int line) implements Expression {}

    record Concatenation(List<Expression> parts, int line) implements Expression {}

    /**
     * An operation on the expression to its left. A chain such as {@code a.b.c} or {@code 1 + x + y} can be of any
     * length, so follow {@link #left()} in a loop. All other nesting is at most 200 levels deep.
     */
    sealed interface Chained extends Expression {
        Expression left();
    }

    /** Any binary operation but a concatenation. */
    record Binary(Operator operator, Expression left, Expression right, int line) implements Chained {}

    record Index(Expression left, Expression key, int line) implements Chained {}

    /** A call of the function on the left or, with a method, of that field of the value on the left. */
    record Call(Expression left, @Nullable Method method, List<Expression> arguments, int line) implements Chained {}

    /** The name after the colon in a call. */
    record Method(String name, int line) {}
}
