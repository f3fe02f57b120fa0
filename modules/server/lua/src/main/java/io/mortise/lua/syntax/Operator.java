package io.mortise.lua.syntax;

import org.jspecify.annotations.Nullable;

/** A binary operator. */
public enum Operator {
    OR(1, 1),
    AND(2, 2),
    EQUAL(3, 3),
    NOT_EQUAL(3, 3),
    LESS(3, 3),
    LESS_EQUAL(3, 3),
    GREATER(3, 3),
    GREATER_EQUAL(3, 3),
    CONCAT(5, 4),
    ADD(6, 6),
    SUBTRACT(6, 6),
    MULTIPLY(7, 7),
    DIVIDE(7, 7),
    MODULO(7, 7),
    POWER(10, 9);

    static final int UNARY_PRECEDENCE = 8;

    /** How tightly it binds the operand on each side. */
    final int leftPrecedence;

    final int rightPrecedence;

    Operator(int leftPrecedence, int rightPrecedence) {
        this.leftPrecedence = leftPrecedence;
        this.rightPrecedence = rightPrecedence;
    }

    public boolean isLogical() {
        return this == AND || this == OR;
    }

    public boolean isComparison() {
        return leftPrecedence == EQUAL.leftPrecedence;
    }

    public boolean isArithmetic() {
        return leftPrecedence >= ADD.leftPrecedence;
    }

    /** The result of an arithmetic operator. */
    public double apply(double left, double right) {
        return switch (this) {
            case ADD -> left + right;
            case SUBTRACT -> left - right;
            case MULTIPLY -> left * right;
            case DIVIDE -> left / right;
            case MODULO -> modulo(left, right);
            // Java gives NaN for these two cases, and C gives 1.
            case POWER -> left == 1 || (left == -1 && Double.isInfinite(right)) ? 1 : Math.pow(left, right);
            default -> throw new IllegalStateException(this + " is not arithmetic");
        };
    }

    /** Lua's {@code %}, whose result has the sign of the divisor. */
    public static double modulo(double dividend, double divisor) {
        return dividend - Math.floor(dividend / divisor) * divisor;
    }

    static @Nullable Operator of(TokenType token) {
        return switch (token) {
            case OR -> OR;
            case AND -> AND;
            case EQUAL -> EQUAL;
            case NOT_EQUAL -> NOT_EQUAL;
            case LESS -> LESS;
            case LESS_EQUAL -> LESS_EQUAL;
            case GREATER -> GREATER;
            case GREATER_EQUAL -> GREATER_EQUAL;
            case CONCAT -> CONCAT;
            case PLUS -> ADD;
            case MINUS -> SUBTRACT;
            case STAR -> MULTIPLY;
            case SLASH -> DIVIDE;
            case PERCENT -> MODULO;
            case CARET -> POWER;
            default -> null;
        };
    }
}
