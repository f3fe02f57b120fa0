package io.mortise.json.path;

import io.mortise.json.tree.Node;
import java.util.List;

/** The test of a filter. */
@FunctionalInterface
interface Condition {

    /** Whether the test holds, where {@code @} stands for the given value. */
    boolean holds(Node current, Evaluation evaluation);

    static Condition all(List<Condition> conditions) {
        return unless(false, conditions);
    }

    static Condition any(List<Condition> conditions) {
        return unless(true, conditions);
    }

    /** A condition that has the decisive result if any of its parts has it, and otherwise the opposite. */
    private static Condition unless(boolean decisive, List<Condition> parts) {
        return (current, evaluation) -> {
            for (Condition part : parts) {
                if (part.holds(current, evaluation) == decisive) {
                    return decisive;
                }
            }
            return !decisive;
        };
    }

    /** A literal or a path within a filter. */
    @FunctionalInterface
    interface Operand {

        /** The operand's values, where {@code @} stands for the given value. */
        List<Node> values(Node current, Evaluation evaluation);
    }
}
