package io.mortise.search.expression;

import io.mortise.api.bytes.Bytes;
import io.mortise.search.text.Text;
import io.mortise.search.text.TextScanner;
import io.mortise.search.text.Tokenizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Parses an expression by precedence climbing. */
public final class ExpressionParser {

    /** The binary operators, loosest first. Within a level, an operator precedes any that is its own prefix. */
    private static final List<List<String>> LEVELS = List.of(
            List.of("||"),
            List.of("&&"),
            List.of("==", "!=", "<=", ">=", "<", ">"),
            List.of("+", "-"),
            List.of("*", "/", "%"));

    /** The length from which a string is more than a small piece of work. */
    static final int LONG_STRING = 256;

    private final TextScanner scanner;
    private final ToIntFunction<String> slots;
    private final Map<String, Bytes> parameters;
    private final Runnable timeoutCheck;

    private ExpressionParser(
            String text, ToIntFunction<String> slots, Map<String, Bytes> parameters, Runnable timeoutCheck) {
        this.scanner = new TextScanner(text);
        this.slots = slots;
        this.parameters = parameters;
        this.timeoutCheck = timeoutCheck;
    }

    /**
     * @param slots gives the place in a row of each {@code @property}, or throws if there is no such property
     * @param timeoutCheck is called while the expression works on large values, and may throw
     */
    public static Expression parse(
            String text, ToIntFunction<String> slots, Map<String, Bytes> parameters, Runnable timeoutCheck) {
        ExpressionParser parser = new ExpressionParser(text, slots, parameters, timeoutCheck);
        Expression expression = parser.binary(0);
        parser.scanner.skipSpace();
        if (parser.scanner.peek() != TextScanner.END) {
            throw parser.scanner.syntaxError();
        }
        return expression;
    }

    /** A chain of operators is evaluated in a loop, so that its length needs no stack. */
    private Expression binary(int level) {
        if (level == LEVELS.size()) {
            return unary();
        }
        Expression first = binary(level + 1);
        List<String> operators = new ArrayList<>();
        List<Expression> operands = new ArrayList<>();
        for (String operator = operator(level); operator != null; operator = operator(level)) {
            operators.add(operator);
            operands.add(binary(level + 1));
        }
        return operators.isEmpty()
                ? first
                : row -> {
                    Object result = first.evaluate(row);
                    for (int index = 0; index < operators.size(); index++) {
                        result = apply(operators.get(index), result, operands.get(index), row);
                    }
                    return result;
                };
    }

    private @Nullable String operator(int level) {
        return LEVELS.get(level).stream().filter(scanner::accept).findFirst().orElse(null);
    }

    private static Object apply(String operator, @Nullable Object left, Expression right, @Nullable Object[] row) {
        return switch (operator) {
            case "||" -> Values.of(Values.isTrue(left) || Values.isTrue(right.evaluate(row)));
            case "&&" -> Values.of(Values.isTrue(left) && Values.isTrue(right.evaluate(row)));
            case "==" -> Values.of(Values.areEqual(left, right.evaluate(row)));
            case "!=" -> Values.of(!Values.areEqual(left, right.evaluate(row)));
            case "<" -> Values.of(Values.compareOperands(left, right.evaluate(row)) < 0);
            case "<=" -> Values.of(Values.compareOperands(left, right.evaluate(row)) <= 0);
            case ">" -> Values.of(Values.compareOperands(left, right.evaluate(row)) > 0);
            case ">=" -> Values.of(Values.compareOperands(left, right.evaluate(row)) >= 0);
            default -> calculate(operator, Values.requireNumber(left), Values.requireNumber(right.evaluate(row)));
        };
    }

    private static double calculate(String operator, double left, double right) {
        return switch (operator) {
            case "+" -> left + right;
            case "-" -> left - right;
            case "*" -> left * right;
            case "/" -> right == 0 ? Double.NaN : left / right;
            case "%" -> left % right;
            default -> left == 1 || (left == -1 && Double.isInfinite(right)) ? 1 : Math.pow(left, right); // As in C.
        };
    }

    private Expression unary() {
        return scanner.nested(() -> {
            if (scanner.accept("!")) {
                Expression operand = unary();
                return row -> Values.of(!Values.isTrue(operand.evaluate(row)));
            }
            Expression base = primary();
            if (!scanner.accept("^")) {
                return base;
            }
            Expression exponent = unary();
            return row -> apply("^", base.evaluate(row), exponent, row);
        });
    }

    private Expression primary() {
        if (scanner.accept("(")) {
            Expression inner = binary(0);
            scanner.expect(")");
            return inner;
        }
        int start = scanner.position();
        if (scanner.accept("-") || scanner.accept("+")) {
            scanner.moveTo(start);
            double sign = scanner.take() == '-' ? -1 : 1;
            Expression operand = scanner.nested(this::primary);
            return row -> sign * Values.requireNumber(operand.evaluate(row));
        }
        if (scanner.accept("@")) {
            String name = name();
            int slot = slots.applyAsInt(name);
            return checkingTimeout(row -> row[slot]);
        }
        if (scanner.accept("$")) {
            Bytes value = parameters.get(name());
            if (value == null) {
                throw scanner.errorAt(start, "No such parameter");
            }
            scanner.countParameter(start, value.length());
            return checkingTimeout(constant(Text.decode(value)));
        }
        if (scanner.peek() == '"' || scanner.peek() == '\'') {
            return constant(TextScanner.unescape(scanner.takeQuoted()));
        }
        return Character.isDigit(scanner.peek()) || scanner.peek() == '.' ? number() : word();
    }

    private Expression number() {
        int start = scanner.position();
        String digits = scanner.takeWhile(character -> Character.isLetterOrDigit(character) || character == '.');
        if (Text.lower(digits).endsWith("e") && (scanner.peek() == '-' || scanner.peek() == '+')) {
            digits += scanner.take() + scanner.takeWhile(Character::isDigit);
        }
        double number = Text.number(digits);
        if (Double.isNaN(number)) {
            throw scanner.errorAt(start, "Syntax error");
        }
        return constant(number);
    }

    private Expression word() {
        int start = scanner.position();
        String name = Text.lower(name());
        if (!scanner.accept("(")) {
            return switch (name) {
                case "inf" -> constant(Double.POSITIVE_INFINITY);
                case "null" -> constant(null);
                default -> throw scanner.errorAt(start, "Syntax error: unknown symbol");
            };
        }
        List<Expression> arguments = new ArrayList<>();
        if (!scanner.accept(")")) {
            do {
                arguments.add(binary(0));
            } while (scanner.accept(","));
            scanner.expect(")");
        }
        Expression call = Functions.call(name, arguments, timeoutCheck);
        if (call == null) {
            throw scanner.errorAt(start, "Unknown function name '" + Text.excerpt(name) + "'");
        }
        return checkingTimeout(call);
    }

    /** One row could otherwise take hours, with an expression that uses a large value many times. */
    private Expression checkingTimeout(Expression operand) {
        return row -> {
            Object value = operand.evaluate(row);
            if (value instanceof String text ? text.length() >= LONG_STRING : value instanceof List) {
                timeoutCheck.run();
            }
            return value;
        };
    }

    private String name() {
        String name = scanner.takeWhile(character -> character > ' ' && !Tokenizer.isSeparator((char) character));
        if (name.isEmpty()) {
            throw scanner.syntaxError();
        }
        return name;
    }

    private static Expression constant(@Nullable Object value) {
        return row -> value;
    }
}
