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

    /** Creates a group for a plug-in's own commands. */
    public static Family of(String name, String... categories) {
        return new Family(name, List.of(categories));
    }

    /**
     * Starts a command's declaration. The syntax is used for documentation, as in {@code COMMAND DOCS}. The handler
     * still has to check the arguments. An example is {@code key [NX | XX] [CH] <score:double member>...}
     *
     * <p>An upper-case name is a literal token, and a lower-case name is a value. A value's type follows a colon:
     * {@code key}, {@code integer}, {@code double}, {@code pattern} or {@code unix-time}. Without a type, a value named
     * {@code key} is a key, and any other value is a string.
     *
     * <p>{@code [a]} is optional, and {@code <a b>} is a required group. Inside either, {@code |} separates
     * alternatives. {@code ...} repeats the item directly before it.
     */
    public Command.Builder command(String commandName, String syntax) {
        return new Command.Builder(this, commandName, syntax);
    }
}
