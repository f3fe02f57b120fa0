package io.mortise.search.text;

import io.mortise.api.command.CommandException;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A position in a query or an expression, with the errors that name it and the limits on size and nesting. */
public final class TextScanner {

    public static final int MAX_LENGTH = 1 << 20;
    public static final int MAX_DEPTH = 128;

    /** A short text could otherwise stand for gigabytes, by naming one parameter many times. */
    private static final int MAX_PARAMETER_BYTES = 16 << 20;

    /** What {@link #peek} returns past the end. */
    public static final int END = -1;

    private final String text;
    private int position;
    private int depth;
    private long parameterBytes;

    public TextScanner(String text) {
        this.text = text;
        if (text.length() > MAX_LENGTH) {
            position = MAX_LENGTH;
            throw error("Syntax error: the text is longer than " + MAX_LENGTH + " characters");
        }
    }

    public int position() {
        return position;
    }

    /** Notes a use of a parameter with that many bytes, whose name starts at that position. */
    public void countParameter(int start, int bytes) {
        parameterBytes += bytes;
        if (parameterBytes > MAX_PARAMETER_BYTES) {
            throw errorAt(start, "Syntax error: the parameters add up to more than " + MAX_PARAMETER_BYTES + " bytes");
        }
    }

    public void moveTo(int target) {
        position = target;
    }

    public int peek() {
        return peek(0);
    }

    public int peek(int ahead) {
        return position + ahead < text.length() ? text.charAt(position + ahead) : END;
    }

    public char take() {
        if (position == text.length()) {
            throw syntaxError();
        }
        return text.charAt(position++);
    }

    public boolean isAt(String token) {
        return text.regionMatches(true, position, token, 0, token.length());
    }

    /** Skips white space, and then the token if it is next. Letters may be in either case. */
    public boolean accept(String token) {
        skipSpace();
        boolean found = isAt(token);
        position += found ? token.length() : 0;
        return found;
    }

    public void expect(String token) {
        if (!accept(token)) {
            throw syntaxError();
        }
    }

    public void skipSpace() {
        while (peek() != END && peek() <= ' ') {
            position++;
        }
    }

    /** Reads characters while they pass the test. One that follows a backslash always does, and loses the backslash. */
    public String takeWhile(IntPredicate test) {
        StringBuilder taken = new StringBuilder();
        while (peek() != END && (peek() == '\\' || test.test(peek()))) {
            char character = take();
            boolean escapes = character == '\\' && peek() != END && Tokenizer.isEscapable((char) peek());
            taken.append(escapes ? take() : character);
        }
        return taken.toString();
    }

    /** Whether the quote that is next has a closing one. */
    public boolean isQuoteClosed() {
        return closingQuote() < text.length();
    }

    /** Reads from the quote that is next to its closing one. Returns the text between them, with its backslashes. */
    public String takeQuoted() {
        int end = closingQuote();
        if (end >= text.length()) {
            throw syntaxError();
        }
        String quoted = text.substring(position + 1, end);
        position = end + 1;
        return quoted;
    }

    public static String unescape(String quoted) {
        return new TextScanner(quoted).takeWhile(character -> true);
    }

    /** Parses something that may contain itself. */
    public <T extends @Nullable Object> T nested(Supplier<T> parser) {
        if (++depth > MAX_DEPTH) {
            throw error("Syntax error: more than " + MAX_DEPTH + " levels of nesting");
        }
        T parsed = parser.get();
        depth--;
        return parsed;
    }

    public CommandException syntaxError() {
        return error("Syntax error");
    }

    public CommandException error(String what) {
        return errorAt(position, what);
    }

    public CommandException errorAt(int offset, String what) {
        String near = offset < text.length() ? text.substring(offset, Math.min(offset + 20, text.length())) : "the end";
        return new CommandException(what + " at offset " + offset + " near " + near);
    }

    private int closingQuote() {
        int end = position + 1;
        while (end < text.length() && text.charAt(end) != text.charAt(position)) {
            end += text.charAt(end) == '\\' ? 2 : 1;
        }
        return end;
    }
}
