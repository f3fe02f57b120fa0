package io.mortise.lua.syntax;

import io.mortise.lua.syntax.Expression.Binary;
import io.mortise.lua.syntax.Expression.Concatenation;
import io.mortise.lua.syntax.Expression.Constant;
import io.mortise.lua.syntax.Expression.Negation;
import io.mortise.lua.syntax.Expression.Not;
import io.mortise.lua.syntax.Expression.Parenthesized;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes the node for an operation, or a simpler one where constant operands decide the result. */
final class Folding {
    private Folding() {}

    static Expression parenthesize(Expression inner) {
        return inner instanceof Constant ? inner : new Parenthesized(inner);
    }

    static Expression not(Expression operand) {
        return operand instanceof Constant constant ? new Constant(!constant.isTrue()) : new Not(operand);
    }

    static Expression negate(Expression operand, int line) {
        Double number = numberIn(operand);
        return number != null ? new Constant(-number) : new Negation(operand, line);
    }

    static Expression binary(Operator operator, Expression left, Expression right, int line) {
        if (operator == Operator.CONCAT) {
            return concatenate(left, right, line);
        }
        if (operator.isLogical() && left instanceof Constant known && known.isTrue() == (operator == Operator.AND)) {
            return parenthesize(right);
        }
        Double first = numberIn(left);
        Double second = numberIn(right);
        if (operator.isArithmetic() && first != null && second != null) {
            double result = operator.apply(first, second);
            if (!Double.isNaN(result) && (second != 0 || operator != Operator.DIVIDE)) {
                return new Constant(result);
            }
        }
        return new Binary(operator, left, right, line);
    }

    private static Expression concatenate(Expression left, Expression right, int line) {
        if (!(right.withoutParentheses() instanceof Concatenation rest)) {
            return new Concatenation(List.of(left, right), line);
        }
        List<Expression> parts = new ArrayList<>(List.of(left));
        parts.addAll(rest.parts());
        return new Concatenation(parts, rest.line());
    }

    private static @Nullable Double numberIn(Expression expression) {
        return expression instanceof Constant constant && constant.value() instanceof Double number ? number : null;
    }
}
