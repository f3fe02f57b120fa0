package io.mortise.vectorsets.filter;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Reads what expressions and JSON have in common: white space, words, numbers and quoted strings. */
class TextScanner {

    static final int END = -1;

    private static final String ESCAPED = "nrtbf";
    private static final String UNESCAPED = "\n\r\t\b\f";
    private static final int UNICODE_ESCAPE_LENGTH = 6;

    final Bytes text;
    int position;

    TextScanner(Bytes text) {
        this.text = text;
    }

    final int at(int index) {
        return index < text.length() ? text.array()[text.offset() + index] & 0xff : END;
    }

    /** Skips white space, and returns the next byte without consuming it. */
    final int peek() {
        int next = at(position);
        while (next == ' ' || (next >= '\t' && next <= '\r')) {
            next = at(++position);
        }
        return next;
    }

    final boolean accept(char expected) {
        boolean found = peek() == expected;
        position += found ? 1 : 0;
        return found;
    }

    final boolean accept(String word) {
        peek();
        for (int index = 0; index < word.length(); index++) {
            if (at(position + index) != word.charAt(index)) {
                return false;
            }
        }
        position += word.length();
        return true;
    }

    /** Reads a string, a number, {@code true}, {@code false} or {@code null}. If there is none, it consumes nothing. */
    final @Nullable Object scalar() {
        int first = peek();
        if (first == '"' || first == '\'') {
            Bytes quoted = quoted();
            return quoted == null || quoted.indexOf('\\', 0) < 0 ? quoted : unescape(quoted);
        }
        if (isDigit(first) || (first == '-' && isDigit(at(position + 1)))) {
            return number();
        }
        return accept("true") ? Values.TRUE : accept("false") ? Values.FALSE : accept("null") ? Values.NULL : null;
    }

    /** Reads from an opening quote, and returns what is between the quotes, or null if the closing one is missing. */
    final @Nullable Bytes quoted() {
        int quote = at(position);
        for (int end = position + 1; end < text.length(); end += at(end) == '\\' ? 2 : 1) {
            if (at(end) == quote) {
                Bytes content = text.slice(position + 1, end);
                position = end + 1;
                return content;
            }
        }
        return null;
    }

    static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    private @Nullable Double number() {
        int end = position + 1;
        while (isDigit(at(end)) || at(end) == '.' || isExponent(end) || (isSign(end) && isExponent(end - 1))) {
            end++;
        }
        double number = Doubles.parseSaturating(text.slice(position, end));
        if (Double.isNaN(number)) {
            return null;
        }
        position = end;
        return number;
    }

    private boolean isExponent(int index) {
        return at(index) == 'e' || at(index) == 'E';
    }

    private boolean isSign(int index) {
        return at(index) == '+' || at(index) == '-';
    }

    /** An unknown escape stands for the character after the backslash. */
    private static Bytes unescape(Bytes quoted) {
        ByteArrayOutputStream plain = new ByteArrayOutputStream();
        for (int index = 0; index < quoted.length(); ) {
            if (isUnicodeEscape(quoted, index)) {
                StringBuilder units = new StringBuilder(); // A surrogate pair is two escapes.
                for (; isUnicodeEscape(quoted, index); index += UNICODE_ESCAPE_LENGTH) {
                    units.append((char) HexFormat.fromHexDigits(digitsOf(quoted, index)));
                }
                plain.writeBytes(Bytes.of(units.toString()).array());
            } else if (quoted.at(index) == '\\') {
                int known = ESCAPED.indexOf(quoted.at(index + 1));
                plain.write(known < 0 ? quoted.at(index + 1) : UNESCAPED.charAt(known));
                index += 2;
            } else {
                plain.write(quoted.at(index++));
            }
        }
        return Bytes.wrap(plain.toByteArray());
    }

    private static boolean isUnicodeEscape(Bytes quoted, int index) {
        return index + UNICODE_ESCAPE_LENGTH <= quoted.length()
                && quoted.at(index) == '\\'
                && quoted.at(index + 1) == 'u'
                && digitsOf(quoted, index).chars().allMatch(HexFormat::isHexDigit);
    }

    private static String digitsOf(Bytes quoted, int escape) {
        return quoted.slice(escape + 2, escape + UNICODE_ESCAPE_LENGTH).toString();
    }
}
