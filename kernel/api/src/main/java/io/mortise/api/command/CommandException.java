package io.mortise.api.command;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.Locale;

/** Ends a command with an error reply. The message starts with the error's code, such as {@code ERR}. */
public class CommandException extends RuntimeException {

    /** The error for a word that should be an integer. */
    public static final String NOT_AN_INTEGER = "ERR value is not an integer or out of range";
    /** The error for a word that should be a double. */
    public static final String NOT_A_FLOAT = "ERR value is not a valid float";
    /** The error for a count below zero. */
    public static final String NOT_POSITIVE = "ERR value is out of range, must be positive";

    private static final long serialVersionUID = 1L;

    private final byte[] reply;

    /** An error that is sent as UTF-8. */
    public CommandException(String message) {
        this(Bytes.of(message));
    }

    /** An error that is sent byte for byte. */
    public CommandException(Bytes message) {
        super(message.toString(), null, false, false);
        reply = message.toArray();
    }

    /** An error that repeats a client's words, one for each {@code %s}. As in Redis, each ends at its first zero byte. */
    public static CommandException quoting(String template, Bytes... words) {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        String[] parts = template.split("%s", -1);
        for (int index = 0; index < words.length; index++) {
            Bytes word = words[index];
            int zero = word.indexOf(0, 0);
            message.writeBytes(Bytes.of(parts[index]).array());
            message.write(word.array(), word.offset(), zero < 0 ? word.length() : zero);
        }
        message.writeBytes(Bytes.of(parts[words.length]).array());
        return new CommandException(Bytes.wrap(message.toByteArray()));
    }

    /** The error for a subcommand whose options make no sense. */
    public static CommandException badSubcommand(Arguments request) {
        Bytes container = Bytes.of(request.bytes(0).toString().toUpperCase(Locale.ROOT));
        return quoting(
                "ERR unknown subcommand or wrong number of arguments for '%s'. Try %s HELP.",
                request.bytes(1), container);
    }

    /** The error for options that make no sense. */
    public static CommandException syntax() {
        return new CommandException("ERR syntax error");
    }

    /** The error for a key that holds another type. */
    public static CommandException wrongType() {
        return new CommandException("WRONGTYPE Operation against a key holding the wrong kind of value");
    }

    /** The error for a key that has to exist. */
    public static CommandException noSuchKey() {
        return new CommandException("ERR no such key");
    }

    /** The error for what needs more than the one database of a cluster node. */
    public static CommandException notInCluster(String what) {
        return new CommandException("ERR " + what + " is not allowed in cluster mode");
    }

    /** The error for too few or too many words. */
    public static CommandException wrongArity(Command command) {
        return new CommandException("ERR wrong number of arguments for '" + command.name() + "' command");
    }

    /** The error as it is sent. */
    public Bytes reply() {
        return Bytes.wrap(reply);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
