package io.mortise.vectorsets.filter;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns an expression into the steps of a {@link Filter}, by precedence climbing. */
final class FilterParser extends TextScanner {

    private static final int MAX_DEPTH = 250;
    private static final int MAX_STEPS = 100_000;

    private final List<Object> steps = new ArrayList<>();
    private int listElements;

    FilterParser(Bytes expression) {
        super(expression);
    }

    List<Object> parse() {
        expression(0, 0);
        if (peek() != END) {
            throw syntaxError();
        }
        return steps;
    }

    /** Reads operands that are joined by operators of at least that precedence. Only {@code **} groups from the right. */
    private void expression(int precedence, int depth) {
        operand(depth);
        for (Operator operator; (operator = binaryOperator(precedence)) != null; ) {
            expression(operator.precedence + (operator == Operator.POWER ? 0 : 1), depth + 1);
            steps.add(operator);
        }
    }

    private void operand(int depth) {
        requireWithinLimits(depth);
        if (acceptOperator(Operator.NOT)) {
            operand(depth + 1);
            steps.add(Operator.NOT);
        } else if (accept('(')) {
            expression(0, depth + 1);
            expect(')');
        } else if (accept('[')) {
            steps.add(list());
        } else if (peek() == '.' && isNameCharacter(at(position + 1))) {
            int start = ++position;
            while (isNameCharacter(at(position))) {
                position++;
            }
            steps.add(new Filter.Selector(text.slice(start, position)));
        } else {
            steps.add(literal());
        }
    }

    private List<Object> list() {
        List<Object> elements = new ArrayList<>();
        while (!accept(']')) {
            listElements++;
            requireWithinLimits(0);
            elements.add(literal());
            if (peek() != ']') {
                expect(',');
            }
        }
        return elements;
    }

    private Object literal() {
        Object value = scalar();
        if (value == null) {
            throw syntaxError();
        }
        return value;
    }

    private @Nullable Operator binaryOperator(int precedence) {
        int start = position;
        for (Operator operator : Operator.ALL) {
            if (acceptOperator(operator)) {
                if (operator != Operator.NOT && operator.precedence >= precedence) {
                    return operator;
                }
                break;
            }
        }
        position = start;
        return null;
    }

    private boolean acceptOperator(Operator operator) {
        for (String spelling : operator.spellings) {
            if (accept(spelling)) {
                return true;
            }
        }
        return false;
    }

    private void expect(char expected) {
        if (!accept(expected)) {
            throw syntaxError();
        }
    }

    private void requireWithinLimits(int depth) {
        if (depth > MAX_DEPTH) {
            throw new CommandException("ERR FILTER expression is nested more than " + MAX_DEPTH + " deep");
        }
        if (steps.size() + listElements > MAX_STEPS) {
            throw new CommandException("ERR FILTER expression has more than " + MAX_STEPS + " terms");
        }
    }

    /** Quotes the text from the fault on, or all of it if it ends too early. */
    private CommandException syntaxError() {
        Bytes near = text.slice(peek() == END ? 0 : position, text.length());
        return CommandException.quoting("ERR syntax error in FILTER expression near: %s", near);
    }

    private static boolean isNameCharacter(int character) {
        int lowerCase = character | ('a' - 'A');
        return (lowerCase >= 'a' && lowerCase <= 'z') || isDigit(character) || character == '_' || character == '-';
    }
}
