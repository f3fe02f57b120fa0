package io.mortise.lua.syntax;

import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The parser's view of the tokens: the current one, one more ahead, and the errors for an unexpected one. */
final class TokenStream {
    /** About what a token adds to the syntax tree and to the compiled code, besides its text. */
    private static final int BYTES_PER_TOKEN = 48;

    private final Lexer lexer;
    private final LongConsumer allocations;
    private Token current;
    private @Nullable Token ahead;
    private int lastLine = 1;

    TokenStream(Lexer lexer, LongConsumer allocations) {
        this.lexer = lexer;
        this.allocations = allocations;
        this.current = lexer.next();
    }

    TokenType type() {
        return current.type();
    }

    /** The type of the token after the current one. */
    TokenType typeAhead() {
        if (ahead == null) {
            ahead = lexer.next();
        }
        return ahead.type();
    }

    /** The line of the newest token that has been read. */
    int line() {
        return lexer.line();
    }

    /** The line of the last token that has been taken. */
    int lastLine() {
        return lastLine;
    }

    Token take() {
        Token taken = current;
        allocations.accept((long) BYTES_PER_TOKEN + taken.text().length());
        lastLine = lexer.line();
        current = ahead != null ? ahead : lexer.next();
        ahead = null;
        return taken;
    }

    /** Takes the token if it has that type. */
    boolean accept(TokenType type) {
        boolean matches = type() == type;
        if (matches) {
            take();
        }
        return matches;
    }

    Token expect(TokenType type) {
        if (type() != type) {
            throw error("'" + type.text + "' expected");
        }
        return take();
    }

    String expectName() {
        return expect(TokenType.NAME).text();
    }

    /** Takes the token that closes a construct. The error names the opening token if that is on another line. */
    void expectClosing(TokenType closing, TokenType opening, int openingLine) {
        if (type() != closing && openingLine != line()) {
            throw error(
                    "'" + closing.text + "' expected (to close '" + opening.text + "' at line " + openingLine + ")");
        }
        expect(closing);
    }

    /** An error that quotes the current token. */
    SyntaxException error(String reason) {
        return lexer.error(reason, current.text());
    }

    /** An error that quotes no token. */
    SyntaxException limitError(String reason) {
        return lexer.error(reason);
    }
}
