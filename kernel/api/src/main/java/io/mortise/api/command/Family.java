package io.mortise.api.command;

import java.util.List;

/**
 * A group of commands.
 *
 * @param name the group in {@code COMMAND DOCS} and in the reference
 * @param categories the ACL categories that all its commands share
 */
public record Family(String name, List<String> categories) {

    /** Commands on strings. */
    public static final Family STRING = of("string", "string");
    /** Commands on hashes. */
    public static final Family HASH = of("hash", "hash");
    /** Commands on lists. */
    public static final Family LIST = of("list", "list");
    /** Commands on sets. */
    public static final Family SET = of("set", "set");
    /** Commands on sorted sets. */
    public static final Family SORTED_SET = of("sorted-set", "sortedset");
    /** Commands on streams. */
    public static final Family STREAM = of("stream", "stream");
    /** Commands on keys of any type. */
    public static final Family GENERIC = of("generic", "keyspace");
    /** Commands on the client's connection. */
    public static final Family CONNECTION = of("connection", "connection");
    /** Commands on the server as a whole. */
    public static final Family SERVER = of("server");

    /** Copies the categories. */
    public Family {
        categories = List.copyOf(categories);
    }

    /** A family of a bundle's own. */
    public static Family of(String name, String... categories) {
        return new Family(name, List.of(categories));
    }

    /**
     * Begins a declaration.
     *
     * <p>In the syntax an upper-case word is a token and a lower-case word a value. A value may name its type after a
     * colon: {@code key}, {@code integer}, {@code double}, {@code pattern} or {@code unix-time}; without one it is a
     * string, or a key if it is called {@code key}. {@code [a]} is optional, {@code <a b>} is a required group,
     * {@code |} separates the choices inside either, and {@code ...} repeats what it directly follows:
     * {@code key [NX | XX] [CH] <score:double member>...}
     */
    public Command.Builder command(String commandName, String syntax) {
        return new Command.Builder(this, commandName, syntax);
    }
}
