package io.mortise.admin;

import java.util.List;
import java.util.Locale;

/**
 * A node of the tree in which {@code COMMAND DOCS} describes a syntax.
 *
 * @param name what a hint calls it
 * @param kind what it stands for
 * @param token the literal word that comes first, or an empty text
 * @param optional whether it can be left out
 * @param repeat whether it can be given again
 * @param parts the sequence of a block, or the choices of a one-of
 */
record Argument(String name, Kind kind, String token, boolean optional, Repeat repeat, List<Argument> parts) {

    static Argument value(String name, Kind kind) {
        return new Argument(name, kind, "", false, Repeat.NEVER, List.of());
    }

    static Argument literal(String token) {
        return value(token.toLowerCase(Locale.ROOT), Kind.PURE_TOKEN).withToken(token);
    }

    /** The notation gives a group no name, so it takes one from its first part. */
    static Argument group(Kind kind, List<Argument> parts) {
        return new Argument(parts.get(0).name + "-" + kind.redisName, kind, "", false, Repeat.NEVER, parts);
    }

    boolean hasToken() {
        return !token.isEmpty();
    }

    /** Whether it is given exactly once. */
    boolean isSingle() {
        return !optional && repeat == Repeat.NEVER;
    }

    Argument withToken(String word) {
        return new Argument(name, kind, word, optional, repeat, parts);
    }

    Argument asOptional() {
        return new Argument(name, kind, token, true, repeat, parts);
    }

    Argument repeated() {
        if (repeat != Repeat.NEVER) {
            return group(Kind.BLOCK, List.of(this)).repeated();
        }
        boolean withToken = hasToken() && kind != Kind.PURE_TOKEN;
        return new Argument(name, kind, token, optional, withToken ? Repeat.WITH_TOKEN : Repeat.VALUE, parts);
    }

    int keyCount() {
        return kind == Kind.KEY
                ? 1
                : parts.stream().mapToInt(Argument::keyCount).sum();
    }

    enum Kind {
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

        Kind(String redisName) {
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
