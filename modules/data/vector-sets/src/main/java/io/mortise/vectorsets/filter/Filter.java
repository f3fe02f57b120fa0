package io.mortise.vectorsets.filter;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import java.util.List;

/** A parsed expression, as steps in postfix order, so that a long one needs no deep recursion. It is for one thread. */
public final class Filter {

    /** A step that pushes the value of an attribute. Any other step is an {@link Operator} or a value. */
    record Selector(Bytes name) {}

    private final Object[] steps;
    private final Object[] stack;

    private Filter(List<Object> steps) {
        this.steps = steps.toArray();
        this.stack = new Object[steps.size()];
    }

    /**
     * Parses an expression.
     *
     * @throws CommandException if it is not valid
     */
    public static Filter parse(Bytes expression) {
        return new Filter(new FilterParser(expression).parse());
    }

    /** Whether the expression is true of the attributes. It never is if they are empty, or lack a field that it names. */
    public boolean accepts(Bytes attributes) {
        if (attributes.isEmpty()) {
            return false;
        }
        int top = -1;
        for (Object step : steps) {
            if (step instanceof Operator operator) {
                Object right = stack[top];
                top -= operator == Operator.NOT ? 0 : 1;
                stack[top] = operator.apply(stack[top], right);
            } else {
                Object value =
                        step instanceof Selector selector ? new JsonScanner(attributes).field(selector.name()) : step;
                if (value == null) {
                    return false;
                }
                stack[++top] = value;
            }
        }
        return Values.isTrue(stack[0]);
    }
}
