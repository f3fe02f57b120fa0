package io.mortise.cli.console;

import io.mortise.client.ByteString;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Splits a typed line into words, and quotes a word so that it can be typed again. Double quotes allow {@code \xff} and
 * C's escapes; single quotes allow only {@code \'}. A quote may open within a word, and ends the word when it closes.
 */
public final class LineSyntax {
    private static final String ESCAPE_LETTERS = "nrtab";
    private static final String ESCAPED = "\n\r\t\007\b";

    private final byte[] line;
    private int position;

    private LineSyntax(byte[] line) {
        this.line = line;
    }

    /** Returns the words, or nothing if a quote is left open, or is closed in the middle of a word. */
    public static Optional<List<ByteString>> split(byte[] line) {
        return new LineSyntax(line).all();
    }

    /** Returns a word as it is compared with a command's name or keyword. */
    public static String keyword(ByteString word) {
        return word.text().toLowerCase(Locale.ROOT);
    }

    /** Returns the bytes in double quotes, as printable ASCII. */
    public static String quote(ByteString word) {
        StringBuilder text = new StringBuilder("\"");
        for (byte each : word.toArray()) {
            if (each == '"' || each == '\\') {
                text.append('\\').append((char) each);
            } else if (each >= ' ' && each <= '~') {
                text.append((char) each);
            } else if (ESCAPED.indexOf(each) >= 0) {
                text.append('\\').append(ESCAPE_LETTERS.charAt(ESCAPED.indexOf(each)));
            } else {
                text.append("\\x").append(HexFormat.of().toHexDigits(each));
            }
        }
        return text.append('"').toString();
    }

    private Optional<List<ByteString>> all() {
        List<ByteString> words = new ArrayList<>();
        while (position < line.length) {
            if (atEndOfWord()) {
                position++;
                continue;
            }
            ByteArrayOutputStream word = new ByteArrayOutputStream();
            while (!atEndOfWord()) {
                byte next = line[position++];
                if (next != '"' && next != '\'') {
                    word.write(next);
                } else if (!readQuoted(next, word) || !atEndOfWord()) {
                    return Optional.empty();
                }
            }
            words.add(ByteString.of(word.toByteArray()));
        }
        return Optional.of(words);
    }

    private boolean atEndOfWord() {
        return position == line.length || line[position] == ' ' || (line[position] >= '\t' && line[position] <= '\r');
    }

    /** Returns whether the quote was closed. */
    private boolean readQuoted(byte quote, ByteArrayOutputStream word) {
        while (position < line.length) {
            byte next = line[position++];
            if (next == quote) {
                return true;
            }
            boolean escapes = next == '\\' && position < line.length && (quote == '"' || line[position] == quote);
            word.write(escapes ? readEscape() : next);
        }
        return false;
    }

    private int readEscape() {
        byte letter = line[position++];
        if (letter == 'x' && isHexDigit(position) && isHexDigit(position + 1)) {
            position += 2;
            return HexFormat.fromHexDigit(line[position - 2]) * 16 + HexFormat.fromHexDigit(line[position - 1]);
        }
        int known = ESCAPE_LETTERS.indexOf(letter);
        return known < 0 ? letter : ESCAPED.charAt(known);
    }

    private boolean isHexDigit(int index) {
        return index < line.length && HexFormat.isHexDigit(line[index] & 0xff);
    }
}
