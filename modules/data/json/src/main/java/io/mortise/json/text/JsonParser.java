package io.mortise.json.text;

import ch.randelshofer.fastdoubleparser.JavaDoubleParser;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.json.tree.ByteBuilder;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.ValueBuilder;
import org.jspecify.annotations.Nullable;

/** Parses JSON text, strictly by RFC 8259, straight into the stored form. An error gives the line and the column. */
public final class JsonParser {

    private static final int END = -1;

    /** A {@code long} holds any number with this many digits. */
    private static final int SAFE_DIGITS = 18;

    private static final String MAX_UNSIGNED = Long.toUnsignedString(-1);
    private static final String MIN_SIGNED = Long.toString(Long.MIN_VALUE);

    private final byte[] text;
    private final int start;
    private final int end;
    private final Limits limits;
    private final @Nullable FloatPrecision precision;
    private final ValueBuilder builder;
    private int at;

    /** The digits of the current number, without its point. They are right only if there are few enough. */
    private long digits;

    private JsonParser(Bytes source, @Nullable FloatPrecision precision, Limits limits) {
        this.text = source.array();
        this.start = source.offset();
        this.end = start + source.length();
        this.at = start;
        this.limits = limits;
        this.precision = precision;
        this.builder = new ValueBuilder(source.length(), limits);
    }

    /** Parses a whole text, or throws a {@link CommandException}. */
    public static Document parse(Bytes text, Limits limits) {
        return parse(text, null, limits);
    }

    /** Like {@link #parse(Bytes, Limits)}, and rounds the numbers at the start of each array to the precision. */
    public static Document parse(Bytes text, @Nullable FloatPrecision precision, Limits limits) {
        limits.checkDocumentSize(text.length());
        limits.requireRoom(0, 3L * text.length());
        JsonParser parser = new JsonParser(Utf8.check(text), precision, limits);
        parser.value(0);
        if (parser.skipSpace() != END) {
            throw parser.error("trailing characters");
        }
        return parser.builder.toDocument();
    }

    private void value(int depth) {
        switch (skipSpace()) {
            case '"' -> builder.string(string());
            case '{' -> object(depth + 1);
            case '[' -> array(depth + 1);
            case 't' -> keyword("true").bool(true);
            case 'f' -> keyword("false").bool(false);
            case 'n' -> keyword("null").nil();
            default -> number(null);
        }
    }

    private void array(int depth) {
        int begun = open(depth);
        int count = 0;
        FloatPrecision rounding = precision;
        if (!accept(']')) {
            do {
                if (rounding != null && (skipSpace() == '-' || isDigit(peek()))) {
                    number(rounding);
                } else {
                    rounding = null;
                    value(depth);
                }
                count++;
            } while (accept(','));
            expect(']', "expected `,` or `]`");
        }
        builder.endArray(begun, count);
    }

    private void object(int depth) {
        int begun = open(depth);
        int count = 0;
        if (!accept('}')) {
            do {
                if (skipSpace() != '"') {
                    throw error("key must be a string");
                }
                builder.name(string());
                expect(':', "expected `:`");
                value(depth);
                count++;
            } while (accept(','));
            expect('}', "expected `,` or `}`");
        }
        builder.endObject(begun, count);
    }

    private int open(int depth) {
        if (depth > Limits.MAX_DEPTH) {
            throw Limits.tooDeep();
        }
        at++;
        return builder.begin();
    }

    private ValueBuilder keyword(String word) {
        for (int index = 0; index < word.length(); index++, at++) {
            if (peek() != word.charAt(index)) {
                throw error("expected `" + word + "`");
            }
        }
        return builder;
    }

    /** Reads a string from its opening quote. One without escapes is a view of the text. */
    private Bytes string() {
        int first = ++at;
        at = Utf8.plainEnd(text, at, end);
        if (peek() == '"') {
            return Bytes.wrap(text, first, at++ - first);
        }
        ByteBuilder content = new ByteBuilder(at - first + 64, limits).add(text, first, at);
        while (peek() == '\\') {
            at++;
            escape(content);
            first = at;
            at = Utf8.plainEnd(text, at, end);
            content.add(text, first, at);
        }
        if (peek() != '"') {
            throw error("control character in a string");
        }
        at++;
        return content.bytes();
    }

    private void escape(ByteBuilder content) {
        if (peek() == 'u') {
            content.add(Bytes.of(Character.toString(codePoint())));
            return;
        }
        int known = "\"\\/bfnrt".indexOf(peek());
        if (known < 0) {
            throw error("invalid escape");
        }
        content.add("\"\\/\b\f\n\r\t".charAt(known));
        at++;
    }

    private int codePoint() {
        char first = codeUnit();
        if (!Character.isSurrogate(first)) {
            return first;
        }
        if (Character.isHighSurrogate(first) && take('\\') && peek() == 'u') {
            char second = codeUnit();
            if (Character.isLowSurrogate(second)) {
                return Character.toCodePoint(first, second);
            }
        }
        throw error("lone surrogate in a hex escape");
    }

    /** Reads a {@code u} and four hexadecimal digits. */
    private char codeUnit() {
        at++;
        int unit = 0;
        for (int index = 0; index < 4; index++, at++) {
            int digit = Character.digit(peek(), 16);
            if (digit < 0) {
                throw error("invalid escape");
            }
            unit = unit << 4 | digit;
        }
        return (char) unit;
    }

    private void number(@Nullable FloatPrecision rounding) {
        int first = at;
        boolean negative = take('-');
        if (!negative && !isDigit(peek())) {
            throw error("expected value");
        }
        digits = 0;
        int whole = take('0') ? 1 : readDigits();
        int scale = take('.') ? readDigits() : 0;
        long signed = negative ? -digits : digits;
        boolean exponent = take('e') || take('E');
        if (exponent) {
            at += peek() == '+' || peek() == '-' ? 1 : 0;
            readDigits();
        }
        if (rounding == null && !exponent) {
            boolean exact = whole + scale <= SAFE_DIGITS && !(negative && signed == 0);
            if (exact && scale == 0) {
                builder.integer(signed);
                return;
            }
            if (exact
                    ? builder.tryDecimal(signed, scale)
                    : scale == 0 && whole > SAFE_DIGITS && tryLongInteger(first, signed)) {
                return;
            }
        }
        double number = JavaDoubleParser.parseDouble(text, first, at - first);
        if (Double.isInfinite(number)) {
            at = first;
            throw error("number out of range");
        }
        (rounding == null ? FloatPrecision.FP64 : rounding).add(number, builder);
    }

    /** Adds the integer that has just been read if it fits in 64 bits. Its digits have wrapped around to those bits. */
    private boolean tryLongInteger(int first, long bits) {
        boolean negative = text[first] == '-';
        Bytes limit = Bytes.of(negative ? MIN_SIGNED : MAX_UNSIGNED);
        int length = at - first;
        if (length > limit.length() || (length == limit.length() && limit.compareToRange(text, first, length) < 0)) {
            return false;
        }
        if (negative) {
            builder.integer(bits);
        } else {
            builder.unsigned(bits);
        }
        return true;
    }

    /** Reads one digit or more, and returns how many. */
    private int readDigits() {
        int first = at;
        for (; at < end && isDigit(text[at]); at++) {
            digits = digits * 10 + (text[at] - '0');
        }
        if (at == first) {
            throw error("invalid number");
        }
        return at - first;
    }

    private void expect(char wanted, String problem) {
        if (!accept(wanted)) {
            throw error(problem);
        }
    }

    /** Skips white space, and consumes the character if it is next. */
    private boolean accept(char wanted) {
        return skipSpace() == wanted && take(wanted);
    }

    private boolean take(char wanted) {
        boolean found = peek() == wanted;
        at += found ? 1 : 0;
        return found;
    }

    /** Returns the first character that is not white space, without consuming it. */
    private int skipSpace() {
        int next = peek();
        while (next <= ' ' && (next == ' ' || next == '\n' || next == '\t' || next == '\r')) {
            at++;
            next = peek();
        }
        return next;
    }

    private int peek() {
        return at < end ? text[at] & 0xff : END;
    }

    private CommandException error(String problem) {
        int line = 1;
        int lineStart = start;
        for (int index = start; index < at; index++) {
            if (text[index] == '\n') {
                line++;
                lineStart = index + 1;
            }
        }
        return new CommandException("ERR " + (at < end ? problem : "EOF while parsing a value") + " at line " + line
                + " column " + (Math.min(at + 1, end) - lineStart));
    }

    private static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }
}
