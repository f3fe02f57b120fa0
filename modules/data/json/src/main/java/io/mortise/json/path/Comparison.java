package io.mortise.json.path;

import io.mortise.json.tree.Kind;
import io.mortise.json.tree.Node;
import java.util.List;

/** The operators of a filter. Where an operand has several values, it is enough that one pair of values passes. */
enum Comparison {
    // An operator comes before those that are its prefix.
    AT_LEAST(">="),
    AT_MOST("<="),
    GREATER(">"),
    LESS("<"),
    EQUAL("=="),
    /** The opposite of {@link #EQUAL}, so it also holds if an operand has no value. */
    NOT_EQUAL("!="),
    MATCHES("=~");

    /** Comparing this many bytes of a string counts as one step. */
    private static final int BYTES_PER_STEP = 16;

    final String symbol;

    Comparison(String symbol) {
        this.symbol = symbol;
    }

    Condition of(Condition.Operand left, Condition.Operand right) {
        return (current, evaluation) ->
                anyPair(left.values(current, evaluation), right.values(current, evaluation), evaluation)
                        != (this == NOT_EQUAL);
    }

    private boolean anyPair(List<Node> lefts, List<Node> rights, Evaluation evaluation) {
        for (Node left : lefts) {
            for (Node right : rights) {
                evaluation.spend(1 + Math.min(left.size(), right.size()) / BYTES_PER_STEP);
                if (passes(left, right, evaluation)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean passes(Node left, Node right, Evaluation evaluation) {
        return switch (this) {
            case EQUAL, NOT_EQUAL -> left.hasSameValue(right, false);
            case MATCHES ->
                left.kind() == Kind.STRING
                        && right.kind() == Kind.STRING
                        && evaluation.findRegex(right.asString(), left.asString());
            case AT_LEAST -> order(left, right) >= 0;
            case AT_MOST -> order(left, right) <= 0;
            case GREATER -> order(left, right) > 0;
            case LESS -> order(left, right) < 0;
        };
    }

    /** Negative if the left value comes first, and positive if the right one does. NaN if they have no order. */
    private static double order(Node left, Node right) {
        if (left.kind() != right.kind()) {
            return left.kind().isNumber() && right.kind().isNumber() ? left.asDouble() - right.asDouble() : Double.NaN;
        }
        return switch (left.kind()) {
            case NULL, BOOLEAN -> Boolean.compare(left.isTrue(), right.isTrue());
            case INTEGER, UNSIGNED -> Long.compare(left.asLong(), right.asLong());
            case DOUBLE -> left.asDouble() - right.asDouble();
            case STRING -> left.asString().compareTo(right.asString());
            case ARRAY, OBJECT -> Double.NaN;
        };
    }
}
