package io.mortise.lua.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.mortise.lua.number.NumberParser;
import java.util.Arrays;

/** Cuts a source into tokens. */
final class Lexer {
    private static final int END = -1;
    private static final String ESCAPES = "abfnrtv";
    private static final String ESCAPED = "\u0007\b\f\n\r\t\u000b";

    private final byte[] source;
    private final String chunkName;
    private int position;
    private int line = 1;

    Lexer(byte[] source, String chunkName) {
        this.source = source;
        this.chunkName = chunkName;
    }

    /** The line on which the last token ended. */
    int line() {
        return line;
    }

    Token next() {
        skipSpaceAndComments();
        int first = peek(0);
        if (isLetter(first)) {
            String word = readWhileAlphanumeric(position);
            return new Token(TokenType.ofWord(word), word, null);
        }
        if (isDigit(first) || (first == '.' && isDigit(peek(1)))) {
            return readNumber();
        }
        if (first == '"' || first == '\'') {
            return readString(first);
        }
        if (first == '[' && (peek(1) == '[' || peek(1) == '=')) {
            return readLongString();
        }
        TokenType symbol = symbolAt(first);
        position += first == END ? 0 : symbol.text.length();
        return symbol == TokenType.UNKNOWN ? new Token(symbol, describe(first), null) : Token.of(symbol);
    }

    /** An error on the current line. As in C, the quoted text ends at a zero byte. */
    SyntaxException error(String reason, String near) {
        int zero = near.indexOf(0);
        return error(near.isEmpty() ? reason : reason + " near '" + (zero < 0 ? near : near.substring(0, zero)) + "'");
    }

    SyntaxException error(String reason) {
        return new SyntaxException(chunkName, line, reason);
    }

    private TokenType symbolAt(int first) {
        boolean equalsFollows = peek(1) == '=';
        return switch (first) {
            case END -> TokenType.END_OF_SOURCE;
            case '+' -> TokenType.PLUS;
            case '-' -> TokenType.MINUS;
            case '*' -> TokenType.STAR;
            case '/' -> TokenType.SLASH;
            case '%' -> TokenType.PERCENT;
            case '^' -> TokenType.CARET;
            case '#' -> TokenType.HASH;
            case '(' -> TokenType.OPEN_PARENTHESIS;
            case ')' -> TokenType.CLOSE_PARENTHESIS;
            case '{' -> TokenType.OPEN_BRACE;
            case '}' -> TokenType.CLOSE_BRACE;
            case '[' -> TokenType.OPEN_BRACKET;
            case ']' -> TokenType.CLOSE_BRACKET;
            case ';' -> TokenType.SEMICOLON;
            case ':' -> TokenType.COLON;
            case ',' -> TokenType.COMMA;
            case '=' -> equalsFollows ? TokenType.EQUAL : TokenType.ASSIGN;
            case '<' -> equalsFollows ? TokenType.LESS_EQUAL : TokenType.LESS;
            case '>' -> equalsFollows ? TokenType.GREATER_EQUAL : TokenType.GREATER;
            case '~' -> equalsFollows ? TokenType.NOT_EQUAL : TokenType.UNKNOWN;
            case '.' -> peek(1) != '.' ? TokenType.DOT : peek(2) != '.' ? TokenType.CONCAT : TokenType.ELLIPSIS;
            default -> TokenType.UNKNOWN;
        };
    }

    private void skipSpaceAndComments() {
        while (true) {
            if (isLineBreak(peek(0))) {
                skipLineBreak();
            } else if (NumberParser.isSpace(peek(0))) {
                position++;
            } else if (peek(0) == '-' && peek(1) == '-') {
                position += 2;
                skipComment();
            } else {
                return;
            }
        }
    }

    private void skipComment() {
        int level = equalSignsAfterBracket();
        if (peek(0) == '[' && peek(level + 1) == '[') {
            readLongBracket(level, "comment");
            return;
        }
        while (peek(0) != END && !isLineBreak(peek(0))) {
            position++;
        }
    }

    /** A carriage return and a line feed, in either order, are one line break. */
    private void skipLineBreak() {
        position += isLineBreak(peek(1)) && peek(1) != peek(0) ? 2 : 1;
        line++;
    }

    /** Takes everything that could belong to a number, so that {@code 1..2} and {@code 3x} are errors. */
    private Token readNumber() {
        int start = position;
        while (isDigit(peek(0)) || peek(0) == '.') {
            position++;
        }
        if (peek(0) == 'e' || peek(0) == 'E') {
            position += peek(1) == '+' || peek(1) == '-' ? 2 : 1;
        }
        String text = readWhileAlphanumeric(start);
        Double value = NumberParser.parse(Arrays.copyOfRange(source, start, position));
        if (value == null) {
            throw error("malformed number", text);
        }
        return new Token(TokenType.NUMBER, text, value);
    }

    private String readWhileAlphanumeric(int start) {
        while (isLetter(peek(0)) || isDigit(peek(0))) {
            position++;
        }
        return new String(source, start, position - start, ISO_8859_1);
    }

    private Token readString(int quote) {
        StringBuilder text = new StringBuilder().append((char) quote);
        position++;
        while (peek(0) != quote) {
            if (peek(0) == END || isLineBreak(peek(0))) {
                throw error("unfinished string", peek(0) == END ? TokenType.END_OF_SOURCE.text : text.toString());
            }
            int character = source[position++] & 0xff;
            if (character != '\\') {
                text.append((char) character);
            } else if (peek(0) != END) {
                text.append(readEscape(text));
            }
        }
        position++;
        String content = text.substring(1);
        return new Token(TokenType.STRING, text.append((char) quote).toString(), content);
    }

    private char readEscape(CharSequence textSoFar) {
        if (isLineBreak(peek(0))) {
            skipLineBreak();
            return '\n';
        }
        if (!isDigit(peek(0))) {
            int character = source[position++] & 0xff;
            int known = ESCAPES.indexOf(character);
            return known < 0 ? (char) character : ESCAPED.charAt(known);
        }
        int code = 0;
        for (int digits = 0; digits < 3 && isDigit(peek(0)); digits++) {
            code = 10 * code + source[position++] - '0';
        }
        if (code > 0xff) {
            throw error("escape sequence too large", textSoFar.toString());
        }
        return (char) code;
    }

    private Token readLongString() {
        int level = equalSignsAfterBracket();
        String signs = "=".repeat(level);
        if (peek(level + 1) != '[') {
            throw error("invalid long string delimiter", "[" + signs);
        }
        String content = readLongBracket(level, "string");
        return new Token(TokenType.STRING, "[" + signs + "[" + content + "]" + signs + "]", content);
    }

    private String readLongBracket(int level, String kind) {
        position += level + 2;
        if (isLineBreak(peek(0))) {
            skipLineBreak();
        }
        StringBuilder content = new StringBuilder();
        while (peek(0) != ']' || equalSignsAfterBracket() != level || peek(level + 1) != ']') {
            if (peek(0) == END) {
                throw error("unfinished long " + kind, TokenType.END_OF_SOURCE.text);
            } else if (isLineBreak(peek(0))) {
                skipLineBreak();
                content.append('\n');
            } else {
                content.append((char) (source[position++] & 0xff));
            }
        }
        position += level + 2;
        return content.toString();
    }

    private int equalSignsAfterBracket() {
        int count = 0;
        while (peek(count + 1) == '=') {
            count++;
        }
        return count;
    }

    private int peek(int ahead) {
        return ahead < source.length - position ? source[position + ahead] & 0xff : END;
    }

    private static String describe(int character) {
        if (character == 0) {
            return "";
        }
        return character < ' ' || character == 127 ? "char(" + character + ")" : String.valueOf((char) character);
    }

    private static boolean isLineBreak(int character) {
        return character == '\n' || character == '\r';
    }

    private static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    private static boolean isLetter(int character) {
        return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') || character == '_';
    }
}
