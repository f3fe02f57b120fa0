package io.mortise.lua.syntax;

import org.jspecify.annotations.Nullable;

/**
 * One token.
 *
 * @param text what an error message quotes. For a string, that is its content between its delimiters.
 * @param value a number's {@code Double} or a string's content
 */
record Token(TokenType type, String text, @Nullable Object value) {
    static Token of(TokenType type) {
        return new Token(type, type.text, null);
    }
}
