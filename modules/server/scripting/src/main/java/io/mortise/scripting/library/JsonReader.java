package io.mortise.scripting.library;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.lua.library.LuaBuffer;
import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaError;
import io.mortise.lua.runtime.LuaTable;
import io.mortise.scripting.library.JsonOptions.Option;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads the JSON in the first argument. Unlike a standard parser it takes strings that are not UTF-8, and whatever C
 * reads as a number.
 */
final class JsonReader {

    private static final int END = -1;
    private static final int LONGEST_NUMBER = 1024;
    private static final Pattern NUMBER = Pattern.compile(
            "[+-]?(inf(inity)?|nan|0x\\p{XDigit}+(\\.\\p{XDigit}*)?(p[+-]?\\d+)?|(\\d+\\.?\\d*|\\.\\d+)(e[+-]?\\d+)?)",
            Pattern.CASE_INSENSITIVE);
    private static final Pattern NONSTANDARD = Pattern.compile("\\+|-?(0[x\\d]|[in])", Pattern.CASE_INSENSITIVE);

    private final Invocation call;
    private final JsonOptions options;
    private final Bytes input;
    private int position;
    private int tokenStart;

    /** The value of the last token, if that is a string, a number or a literal. */
    private @Nullable Object scalar;

    JsonReader(Invocation call, JsonOptions options) {
        this.call = call;
        this.options = options;
        this.input = Bytes.wrap(call.string(1).bytes());
    }

    int decode() {
        if (input.length() >= 2 && (input.at(0) == 0 || input.at(1) == 0)) {
            throw call.error("JSON parser does not support UTF-16 or UTF-32");
        }
        Object value = readValue(next("value"), 0);
        expect(Token.T_END, next("the end"), "the end");
        return call.result(value);
    }

    private @Nullable Object readValue(Token first, int depth) {
        call.interpreter().work(1);
        return switch (first) {
            case T_OBJ_BEGIN -> readObject(descend(depth));
            case T_ARR_BEGIN -> readArray(descend(depth));
            case T_STRING, T_NUMBER, T_BOOLEAN, T_NULL -> scalar;
            default -> throw unexpected("value", first.name());
        };
    }

    private int descend(int depth) {
        if (depth >= Math.min(options.get(Option.DECODE_DEPTH), JsonOptions.MAX_DEPTH)) {
            throw call.error("Found too many nested data structures (" + (depth + 1) + ") at character " + position);
        }
        return depth + 1;
    }

    private LuaTable readObject(int depth) {
        LuaTable object = new LuaTable(call.memory());
        Token token = next("object key string");
        for (boolean more = token != Token.T_OBJ_END; more; ) {
            expect(Token.T_STRING, token, "object key string");
            Object key = scalar;
            expect(Token.T_COLON, next("colon"), "colon");
            object.set(key, readValue(next("value"), depth));
            more = hasMore(Token.T_OBJ_END, "comma or object end");
            token = more ? next("object key string") : token;
        }
        return object;
    }

    private LuaTable readArray(int depth) {
        LuaTable array = new LuaTable(call.memory());
        Token token = next("value");
        int length = 0;
        for (boolean more = token != Token.T_ARR_END; more; ) {
            array.set(++length, readValue(token, depth));
            more = hasMore(Token.T_ARR_END, "comma or array end");
            token = more ? next("value") : token;
        }
        return array;
    }

    private boolean hasMore(Token end, String expected) {
        Token token = next(expected);
        if (token != end) {
            expect(Token.T_COMMA, token, expected);
        }
        return token != end;
    }

    private void expect(Token wanted, Token found, String expected) {
        if (found != wanted) {
            throw unexpected(expected, found.name());
        }
    }

    private Token next(String expected) {
        while (peek() == ' ' || peek() == '\t' || peek() == '\n' || peek() == '\r') {
            position++;
        }
        tokenStart = position;
        int first = peek();
        position++;
        return switch (first) {
            case END, 0 -> Token.T_END;
            case '{' -> Token.T_OBJ_BEGIN;
            case '}' -> Token.T_OBJ_END;
            case '[' -> Token.T_ARR_BEGIN;
            case ']' -> Token.T_ARR_END;
            case ':' -> Token.T_COLON;
            case ',' -> Token.T_COMMA;
            case '"' -> readString(expected);
            default -> readWord(expected);
        };
    }

    private Token readWord(String expected) {
        position = tokenStart;
        if (skip("null")) {
            scalar = JsonLibrary.NULL;
            return Token.T_NULL;
        }
        boolean isTrue = skip("true");
        if (isTrue || skip("false")) {
            scalar = isTrue;
            return Token.T_BOOLEAN;
        }
        scalar = readNumber(expected);
        return Token.T_NUMBER;
    }

    private double readNumber(String expected) {
        int first = peek();
        while (position - tokenStart < LONGEST_NUMBER
                && (Character.isLetterOrDigit(peek()) || peek() == '.' || peek() == '+' || peek() == '-')) {
            position++;
        }
        Bytes word = input.slice(tokenStart, position);
        boolean isPlain = (first >= '1' && first <= '9') || (first == '0' && word.length() == 1);
        double plain = isPlain ? Doubles.parseSaturating(word) : Double.NaN;
        if (!Double.isNaN(plain)) {
            return plain;
        }
        String text = word.toString();
        Matcher number = NUMBER.matcher(text);
        if (first == '.'
                || !number.lookingAt()
                || (options.get(Option.DECODE_INVALID) == JsonOptions.OFF
                        && NONSTANDARD.matcher(text).lookingAt())) {
            throw unexpected(expected, first == '-' || Character.isDigit(first) ? "invalid number" : "invalid token");
        }
        position = tokenStart + number.end();
        return Doubles.parseSaturating(word.slice(0, number.end()));
    }

    private Token readString(String expected) {
        int start = position;
        while (peek() > 0 && peek() != '"' && peek() != '\\') {
            position++;
        }
        if (peek() == '"') {
            scalar = call.interpreter().newString(input.array(), start, position++ - start);
            return Token.T_STRING;
        }
        LuaBuffer sink = new LuaBuffer(call.interpreter());
        sink.add(input.array(), start, position - start);
        for (int character = peek(); character != '"'; character = peek()) {
            if (character <= 0) {
                throw faultHere(expected, "unexpected end of string");
            } else if (character == '\\') {
                readEscape(sink, expected);
            } else {
                sink.add(character);
                position++;
            }
        }
        position++;
        scalar = sink.toLuaString();
        return Token.T_STRING;
    }

    private void readEscape(LuaBuffer sink, String expected) {
        int letter = at(position + 1);
        int escape = letter == END ? -1 : JsonWriter.ESCAPES.indexOf(letter);
        if (escape >= 0) {
            sink.add(JsonWriter.ESCAPED.charAt(escape));
            position += 2;
            return;
        }
        int unit = unitAt(position);
        int low = unit >= 0 && Character.isHighSurrogate((char) unit) ? unitAt(position + 6) : -1;
        if (low >= 0 && Character.isLowSurrogate((char) low)) {
            sink.add(Character.toString(Character.toCodePoint((char) unit, (char) low))
                    .getBytes(StandardCharsets.UTF_8));
            position += 12;
        } else if (unit >= 0 && !Character.isSurrogate((char) unit)) {
            sink.add(Character.toString(unit).getBytes(StandardCharsets.UTF_8));
            position += 6;
        } else {
            throw faultHere(expected, letter == 'u' ? "invalid unicode escape code" : "invalid escape code");
        }
    }

    /** The UTF-16 unit that is escaped there, or -1. */
    private int unitAt(int start) {
        int unit = at(start) == '\\' && at(start + 1) == 'u' ? 0 : -1;
        for (int index = start + 2; index < start + 6 && unit >= 0; index++) {
            unit = HexFormat.isHexDigit(at(index)) ? unit << 4 | HexFormat.fromHexDigit(at(index)) : -1;
        }
        return unit;
    }

    private boolean skip(String literal) {
        for (int index = 0; index < literal.length(); index++) {
            if (at(position + index) != literal.charAt(index)) {
                return false;
            }
        }
        position += literal.length();
        return true;
    }

    private int peek() {
        return at(position);
    }

    private int at(int index) {
        return index < input.length() ? input.array()[index] & 0xff : END;
    }

    private LuaError faultHere(String expected, String fault) {
        tokenStart = position;
        return unexpected(expected, fault);
    }

    private LuaError unexpected(String expected, String found) {
        return call.error("Expected " + expected + " but found " + found + " at character " + (tokenStart + 1));
    }

    /** Named as in the errors. */
    private enum Token {
        T_OBJ_BEGIN,
        T_OBJ_END,
        T_ARR_BEGIN,
        T_ARR_END,
        T_STRING,
        T_NUMBER,
        T_BOOLEAN,
        T_NULL,
        T_COLON,
        T_COMMA,
        T_END
    }
}
