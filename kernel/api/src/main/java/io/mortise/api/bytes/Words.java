package io.mortise.api.bytes;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Splits a line of an inline command or a config file into arguments.
 *
 * <p>Inside double quotes, {@code \n \r \t \b \a \xHH} are escapes, and a backslash before any other byte stands for
 * that byte. Inside single quotes, only {@code \'} is an escape. A closing quote must be followed by white space or the
 * end of the line.
 */
public final class Words {

    private static final int VERTICAL_TAB = 0x0b;

    private final Bytes line;
    private final ByteArrayOutputStream word = new ByteArrayOutputStream();
    private int position;

    private Words(Bytes line) {
        this.line = line;
    }

    /** Returns the line's arguments, or null if its quotes are unbalanced. */
    public static @Nullable List<Bytes> split(Bytes line) {
        Words reader = new Words(line);
        List<Bytes> words = new ArrayList<>();
        while (reader.skipSpaces()) {
            if (!reader.readWord()) {
                return null;
            }
            words.add(Bytes.wrap(reader.word.toByteArray()));
        }
        return words;
    }

    /** Returns the argument in double quotes, escaped to printable ASCII. {@link #split} reverses this. */
    public static String quote(Bytes word) {
        StringBuilder quoted = new StringBuilder("\"");
        for (int index = 0; index < word.length(); index++) {
            byte character = word.at(index);
            int escape = "\"\\\n\r\t\b\007".indexOf(character);
            if (escape >= 0) {
                quoted.append('\\').append("\"\\nrtba".charAt(escape));
            } else if (character >= ' ' && character <= '~') {
                quoted.append((char) character);
            } else {
                quoted.append("\\x").append(HexFormat.of().toHexDigits(character));
            }
        }
        return quoted.append('"').toString();
    }

    private boolean skipSpaces() {
        while (position < line.length() && atWordEnd()) {
            position++;
        }
        return position < line.length();
    }

    private boolean readWord() {
        word.reset();
        while (!atBareWordEnd()) {
            byte next = line.at(position++);
            if (next == '"' || next == '\'') {
                return readQuoted(next) && atWordEnd();
            }
            word.write(next);
        }
        return true;
    }

    private boolean readQuoted(byte quote) {
        while (position < line.length()) {
            byte next = line.at(position++);
            if (next == quote) {
                return true;
            }
            boolean escape = next == '\\' && position < line.length() && (quote == '"' || peek(0) == quote);
            word.write(escape ? readEscape() : next);
        }
        return false;
    }

    private int readEscape() {
        if (peek(0) == 'x' && HexFormat.isHexDigit(peek(1)) && HexFormat.isHexDigit(peek(2))) {
            int value = HexFormat.fromHexDigit(peek(1)) * 16 + HexFormat.fromHexDigit(peek(2));
            position += 3;
            return value;
        }
        byte escaped = line.at(position++);
        return switch (escaped) {
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'b' -> '\b';
            case 'a' -> 7;
            default -> escaped;
        };
    }

    /** Returns the byte that many positions ahead, or a space past the end of the line. */
    private int peek(int ahead) {
        return position + ahead < line.length() ? Byte.toUnsignedInt(line.at(position + ahead)) : ' ';
    }

    /** A vertical tab or a form feed is skipped between words, but does not end one that has no quotes. */
    private boolean atBareWordEnd() {
        return atWordEnd() && peek(0) != VERTICAL_TAB && peek(0) != '\f';
    }

    private boolean atWordEnd() {
        int next = peek(0);
        return next == ' ' || (next >= '\t' && next <= '\r');
    }
}
