package io.mortise.json.path;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.json.text.JsonParser;
import io.mortise.json.text.Utf8;
import io.mortise.json.tree.ByteBuilder;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import io.mortise.json.tree.ValueBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/**
 * Parses a path. Spaces may stand between any two tokens.
 *
 * <pre>
 * step       .name  .*  [bracket]  .[bracket]  ..name  ..*  ..[bracket]
 * bracket    *   index,...   'name',...   start:end:step   ?condition
 * condition  test &amp;&amp; test || test ...
 * test       (condition)   operand   operand operator operand
 * operand    &#64;steps   $steps   number   'string'   true   false   null
 * </pre>
 *
 * A path that starts with neither {@code $.} nor {@code $[} is a legacy path. It has no {@code $}, and its first dot is
 * optional.
 */
final class PathParser {

    private static final int MAX_LENGTH = 1 << 20;

    /** The deepest nesting of filters and parentheses. */
    private static final int MAX_NESTING = 16;

    private static final int END = -1;
    private static final Selector WILDCARD = new Selector.Filter((current, evaluation) -> true);
    private static final String NAME_PUNCTUATION = "-_`~+#%$^/:";

    private final Bytes text;
    private int at;
    private int nesting;

    private PathParser(Bytes text, int start) {
        this.text = text;
        this.at = start;
    }

    static DocumentPath parse(Bytes text) {
        if (text.length() > MAX_LENGTH) {
            throw new CommandException("ERR a path may have at most " + MAX_LENGTH + " bytes");
        }
        if (text.is(".")) {
            return DocumentPath.LEGACY_ROOT;
        }
        boolean legacy =
                text.isEmpty() || text.at(0) != '$' || (text.length() > 1 && text.at(1) != '.' && text.at(1) != '[');
        PathParser parser = new PathParser(Utf8.check(text), legacy ? 0 : 1);
        List<Selector> selectors = parser.steps();
        if (parser.skipSpaces() != END || (legacy && selectors.isEmpty())) {
            throw parser.error("'.', '..' or '['");
        }
        return new DocumentPath(selectors, legacy);
    }

    private List<Selector> steps() {
        List<Selector> steps = new ArrayList<>(4);
        if (isNameCharacter(skipSpaces()) || peek() == '*') {
            steps.add(step());
        }
        while (true) {
            if (take('.')) {
                steps.add(take('.') ? new Selector.Descendants(step()) : step());
            } else if (peek() == '[') {
                steps.add(step());
            } else if (!take(' ')) {
                return steps;
            }
        }
    }

    private Selector step() {
        if (accept('[')) {
            Selector selector = bracket();
            expect(']');
            return selector;
        }
        if (take('*')) {
            return WILDCARD;
        }
        int start = at;
        while (isNameCharacter(peek())) {
            at++;
        }
        if (at == start) {
            throw error("a name, '*' or '['");
        }
        return new Selector.Name(text.slice(start, at));
    }

    private Selector bracket() {
        if (accept('*')) {
            return WILDCARD;
        }
        if (take('?')) {
            return new Selector.Filter(condition());
        }
        if (take(':')) {
            return slice(0);
        }
        if (isQuote(peek())) {
            return union(new Selector.Name(string()), () -> new Selector.Name(string()));
        }
        if (!startsNumber()) {
            throw error("an index, a slice, a name in quotes, '*' or '?'");
        }
        long first = integer();
        return accept(':') ? slice(first) : union(new Selector.Index(first), () -> new Selector.Index(integer()));
    }

    private Selector union(Selector first, Supplier<Selector> another) {
        if (skipSpaces() != ',') {
            return first;
        }
        List<Selector> alternatives = new ArrayList<>(List.of(first));
        while (accept(',')) {
            alternatives.add(another.get());
        }
        return new Selector.Union(alternatives);
    }

    private Selector slice(long start) {
        long end = startsNumber() ? integer() : Long.MAX_VALUE;
        long step = accept(':') && startsNumber() ? integer() : 1;
        if (step <= 0) {
            throw error("a step above 0");
        }
        return new Selector.Slice(start, end, step);
    }

    private Condition condition() {
        if (++nesting > MAX_NESTING) {
            throw new CommandException("ERR a path may nest " + MAX_NESTING + " filters and parentheses");
        }
        List<Condition> alternatives = new ArrayList<>();
        do {
            List<Condition> tests = new ArrayList<>();
            do {
                tests.add(test());
            } while (accept("&&"));
            alternatives.add(tests.size() == 1 ? tests.get(0) : Condition.all(tests));
        } while (accept("||"));
        nesting--;
        return alternatives.size() == 1 ? alternatives.get(0) : Condition.any(alternatives);
    }

    private Condition test() {
        if (accept('(')) {
            Condition inner = condition();
            expect(')');
            return inner;
        }
        Condition.Operand left = operand();
        for (Comparison comparison : Comparison.values()) {
            if (accept(comparison.symbol)) {
                return comparison.of(left, operand());
            }
        }
        return (current, evaluation) -> !left.values(current, evaluation).isEmpty();
    }

    private Condition.Operand operand() {
        if (accept('@')) {
            List<Selector> steps = steps();
            return (current, evaluation) -> evaluation.select(steps, current);
        }
        if (take('$')) {
            List<Selector> steps = steps();
            return (current, evaluation) -> evaluation.selectFromRoot(steps);
        }
        List<Node> value = List.of(literal().root());
        return (current, evaluation) -> value;
    }

    private Document literal() {
        if (isQuote(peek())) {
            Bytes string = string();
            return new ValueBuilder(string.length(), Limits.NONE).string(string).toDocument();
        }
        int start = at;
        if (startsNumber()) {
            integer();
            if (take('.')) {
                digits();
            }
        } else if (!accept("true") && !accept("false") && !accept("null")) {
            throw error("'@', '$', '(', a number, a string, true, false or null");
        }
        return JsonParser.parse(text.slice(start, at), Limits.NONE);
    }

    /** Reads a string in either kind of quotes. Only that quote and a backslash can be escaped. */
    private Bytes string() {
        int quote = skipSpaces();
        if (!isQuote(quote)) {
            throw error("a name in quotes");
        }
        at++;
        ByteBuilder content = new ByteBuilder(16, Limits.NONE);
        for (; !take(quote); at++) {
            if (take('\\') && peek() != quote && peek() != '\\') {
                throw error("a quote or a backslash after the backslash");
            }
            if (peek() == END) {
                throw error("the closing quote");
            }
            content.add(peek());
        }
        return content.bytes();
    }

    /** Reads an integer. One that is too large for any index stays too large. */
    private long integer() {
        boolean negative = accept('-');
        long magnitude = take('0') ? 0 : digits();
        return negative ? -magnitude : magnitude;
    }

    private long digits() {
        if (!isDigit(peek())) {
            throw error("a digit");
        }
        long number = 0;
        for (; isDigit(peek()); at++) {
            number = Math.min(Integer.MAX_VALUE, number * 10 + (peek() - '0'));
        }
        return number;
    }

    private boolean startsNumber() {
        return skipSpaces() == '-' || isDigit(peek());
    }

    private void expect(char wanted) {
        if (!accept(wanted)) {
            throw error("'" + wanted + "'");
        }
    }

    /** Skips spaces, and consumes the token if it is next. */
    private boolean accept(String token) {
        boolean found =
                skipSpaces() == token.charAt(0) && text.slice(at, text.length()).startsWith(Bytes.of(token));
        at += found ? token.length() : 0;
        return found;
    }

    private boolean accept(char wanted) {
        return skipSpaces() == wanted && take(wanted);
    }

    private boolean take(int wanted) {
        boolean found = peek() == wanted;
        at += found ? 1 : 0;
        return found;
    }

    private int skipSpaces() {
        while (peek() == ' ') {
            at++;
        }
        return peek();
    }

    private int peek() {
        return at < text.length() ? text.at(at) & 0xff : END;
    }

    private CommandException error(String expected) {
        return new CommandException(
                "ERR Error occurred at position " + at + " of the path, expected one of the following: " + expected);
    }

    private static boolean isNameCharacter(int character) {
        return character >= 0x80 || Character.isLetterOrDigit(character) || NAME_PUNCTUATION.indexOf(character) >= 0;
    }

    private static boolean isQuote(int character) {
        return character == '\'' || character == '"';
    }

    private static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }
}
