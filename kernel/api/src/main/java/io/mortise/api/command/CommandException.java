package io.mortise.api.command;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.Locale;

/**
 * Ends a command with an error reply. The message must start with an error code, such as {@code ERR}. Changes that the
 * handler has already made are not undone.
 */
public class CommandException extends RuntimeException {

    /** The error for an argument that is not an integer. */
    public static final String NOT_AN_INTEGER = "ERR value is not an integer or out of range";
    /** The error for an argument that is not a double. */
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

    /**
     * Returns an error that quotes a client's arguments, one for each {@code %s} in the template. As in Redis, each
     * argument is cut at its first zero byte.
     */
    public static CommandException quoting(String template, Bytes... arguments) {
        ByteArrayOutputStream message = new ByteArrayOutputStream();
        String[] parts = template.split("%s", -1);
        for (int index = 0; index < arguments.length; index++) {
            Bytes argument = arguments[index];
            int zero = argument.indexOf(0, 0);
            message.writeBytes(Bytes.of(parts[index]).array());
            message.write(argument.array(), argument.offset(), zero < 0 ? argument.length() : zero);
        }
        message.writeBytes(Bytes.of(parts[arguments.length]).array());
        return new CommandException(Bytes.wrap(message.toByteArray()));
    }

    /** Returns the error for an unknown subcommand, or for one with invalid arguments. */
    public static CommandException badSubcommand(Arguments request) {
        Bytes container = Bytes.of(request.bytes(0).toString().toUpperCase(Locale.ROOT));
        return quoting(
                "ERR unknown subcommand or wrong number of arguments for '%s'. Try %s HELP.",
                request.bytes(1), container);
    }

    /** Returns the error for unknown or conflicting options. */
    public static CommandException syntax() {
        return new CommandException("ERR syntax error");
    }

    /** The error for a key that holds another type. */
    public static CommandException wrongType() {
        return new CommandException("WRONGTYPE Operation against a key holding the wrong kind of value");
    }

    /** Returns the error for a missing key that the command requires. */
    public static CommandException noSuchKey() {
        return new CommandException("ERR no such key");
    }

    /** Returns the error for an operation that a cluster node does not allow, such as using a second database. */
    public static CommandException notInCluster(String what) {
        return new CommandException("ERR " + what + " is not allowed in cluster mode");
    }

    /** Returns the error for too few or too many arguments. */
    public static CommandException wrongArity(Command command) {
        return new CommandException("ERR wrong number of arguments for '" + command.name() + "' command");
    }

    /** Returns the bytes of the error, as the client receives them. */
    public Bytes reply() {
        return Bytes.wrap(reply);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
