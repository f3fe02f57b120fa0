package io.mortise.admin;

import java.util.List;
import java.util.Locale;

/**
 * A node of the tree in which {@code COMMAND DOCS} describes a syntax.
 *
 * @param name the name that hints show
 * @param kind the type of value
 * @param token the keyword that comes first, or an empty text
 * @param optional whether it can be left out
 * @param repeat whether it can be given again
 * @param parts the sequence of a block, or the choices of a one-of
 */
record SyntaxNode(
        String name, ArgumentType kind, String token, boolean optional, Repeat repeat, List<SyntaxNode> parts) {

    static SyntaxNode value(String name, ArgumentType kind) {
        return new SyntaxNode(name, kind, "", false, Repeat.NEVER, List.of());
    }

    static SyntaxNode literal(String token) {
        return value(token.toLowerCase(Locale.ROOT), ArgumentType.PURE_TOKEN).withToken(token);
    }

    /** A group has no name in the syntax notation, so it takes the name of its first part. */
    static SyntaxNode group(ArgumentType kind, List<SyntaxNode> parts) {
        return new SyntaxNode(parts.get(0).name + "-" + kind.redisName, kind, "", false, Repeat.NEVER, parts);
    }

    boolean hasToken() {
        return !token.isEmpty();
    }

    /** Whether it is given exactly once. */
    boolean isSingle() {
        return !optional && repeat == Repeat.NEVER;
    }

    SyntaxNode withToken(String word) {
        return new SyntaxNode(name, kind, word, optional, repeat, parts);
    }

    SyntaxNode asOptional() {
        return new SyntaxNode(name, kind, token, true, repeat, parts);
    }

    SyntaxNode repeated() {
        if (repeat != Repeat.NEVER) {
            return group(ArgumentType.BLOCK, List.of(this)).repeated();
        }
        boolean withToken = hasToken() && kind != ArgumentType.PURE_TOKEN;
        return new SyntaxNode(name, kind, token, optional, withToken ? Repeat.WITH_TOKEN : Repeat.VALUE, parts);
    }

    int keyCount() {
        return kind == ArgumentType.KEY
                ? 1
                : parts.stream().mapToInt(SyntaxNode::keyCount).sum();
    }

    enum ArgumentType {
        STRING("string"),
        KEY("key"),
        INTEGER("integer"),
        DOUBLE("double"),
        PATTERN("pattern"),
        UNIX_TIME("unix-time"),
        PURE_TOKEN("pure-token"),
        ONE_OF("oneof"),
        BLOCK("block");

        private final String redisName;

        ArgumentType(String redisName) {
            this.redisName = redisName;
        }

        String redisName() {
            return redisName;
        }
    }

    enum Repeat {
        NEVER,
        /** As in {@code WEIGHTS 1 2}. */
        VALUE,
        /** As in {@code GET a GET b}. */
        WITH_TOKEN
    }
}
