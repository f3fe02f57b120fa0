package io.mortise.vectorsets.filter;

import static io.mortise.vectorsets.filter.Values.isTrue;
import static io.mortise.vectorsets.filter.Values.number;

import java.util.List;

/** The operators with their precedence. Where one's text starts with another's, the longer comes first. */
enum Operator {
    OR(0, "or", "||"),
    AND(1, "and", "&&"),
    EQUAL(2, "=="),
    NOT_EQUAL(2, "!="),
    AT_LEAST(2, ">="),
    AT_MOST(2, "<="),
    GREATER(2, ">"),
    LESS(2, "<"),
    IN(2, "in"),
    PLUS(3, "+"),
    MINUS(3, "-"),
    POWER(5, "**"),
    TIMES(4, "*"),
    DIVIDED(4, "/"),
    REMAINDER(4, "%"),
    NOT(6, "not", "!");

    static final List<Operator> ALL = List.of(values());

    final int precedence;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    final List<String> spellings;

    Operator(int precedence, String... spellings) {
        this.precedence = precedence;
        this.spellings = List.of(spellings);
    }

    /** {@link #NOT} uses only the right operand. */
    Object apply(Object left, Object right) {
        return switch (this) {
            case OR -> Values.of(isTrue(left) || isTrue(right));
            case AND -> Values.of(isTrue(left) && isTrue(right));
            case EQUAL -> Values.of(Values.areEqual(left, right));
            case NOT_EQUAL -> Values.of(!Values.areEqual(left, right));
            case AT_LEAST -> Values.of(number(left) >= number(right));
            case AT_MOST -> Values.of(number(left) <= number(right));
            case GREATER -> Values.of(number(left) > number(right));
            case LESS -> Values.of(number(left) < number(right));
            case IN -> Values.of(Values.contains(right, left));
            case PLUS -> number(left) + number(right);
            case MINUS -> number(left) - number(right);
            case POWER -> Math.pow(number(left), number(right));
            case TIMES -> number(left) * number(right);
            case DIVIDED -> number(left) / number(right);
            case REMAINDER -> number(left) % number(right);
            case NOT -> Values.of(!isTrue(right));
        };
    }
}
