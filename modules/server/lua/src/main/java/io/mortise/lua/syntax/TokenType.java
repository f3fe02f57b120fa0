package io.mortise.lua.syntax;

import java.util.EnumSet;
import java.util.Map;
import java.util.stream.Collectors;

/** The kinds of token, each with the text by which an error message calls it. */
enum TokenType {
    AND("and"),
    BREAK("break"),
    DO("do"),
    ELSE("else"),
    ELSEIF("elseif"),
    END("end"),
    FALSE("false"),
    FOR("for"),
    FUNCTION("function"),
    IF("if"),
    IN("in"),
    LOCAL("local"),
    NIL("nil"),
    NOT("not"),
    OR("or"),
    REPEAT("repeat"),
    RETURN("return"),
    THEN("then"),
    TRUE("true"),
    UNTIL("until"),
    WHILE("while"),
    PLUS("+"),
    MINUS("-"),
    STAR("*"),
    SLASH("/"),
    PERCENT("%"),
    CARET("^"),
    HASH("#"),
    EQUAL("=="),
    NOT_EQUAL("~="),
    LESS("<"),
    LESS_EQUAL("<="),
    GREATER(">"),
    GREATER_EQUAL(">="),
    ASSIGN("="),
    OPEN_PARENTHESIS("("),
    CLOSE_PARENTHESIS(")"),
    OPEN_BRACE("{"),
    CLOSE_BRACE("}"),
    OPEN_BRACKET("["),
    CLOSE_BRACKET("]"),
    SEMICOLON(";"),
    COLON(":"),
    COMMA(","),
    DOT("."),
    CONCAT(".."),
    ELLIPSIS("..."),
    NAME("<name>"),
    NUMBER("<number>"),
    STRING("<string>"),
    END_OF_SOURCE("<eof>"),
    /** A character that has no meaning in Lua. */
    UNKNOWN("?");

    private static final Map<String, TokenType> KEYWORDS =
            EnumSet.range(AND, WHILE).stream().collect(Collectors.toUnmodifiableMap(type -> type.text, type -> type));

    final String text;

    TokenType(String text) {
        this.text = text;
    }

    /** The keyword with that text, or {@link #NAME}. */
    static TokenType ofWord(String word) {
        return KEYWORDS.getOrDefault(word, NAME);
    }

    boolean endsBlock() {
        return this == END || this == ELSE || this == ELSEIF || this == UNTIL || this == END_OF_SOURCE;
    }
}
