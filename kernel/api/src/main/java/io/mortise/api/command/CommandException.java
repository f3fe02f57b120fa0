package io.mortise.api.command;

import static java.util.Objects.requireNonNull;

/** Ends a command with an error reply. The message starts with the error's code, such as {@code ERR}. */
public final class CommandException extends RuntimeException {

    public static final String NOT_AN_INTEGER = "ERR value is not an integer or out of range";
    public static final String NOT_A_FLOAT = "ERR value is not a valid float";
    public static final String NOT_POSITIVE = "ERR value is out of range, must be positive";

    private static final long serialVersionUID = 1L;

    public CommandException(String message) {
        super(message, null, false, false);
    }

    public static CommandException syntax() {
        return new CommandException("ERR syntax error");
    }

    public static CommandException wrongType() {
        return new CommandException("WRONGTYPE Operation against a key holding the wrong kind of value");
    }

    public static CommandException noSuchKey() {
        return new CommandException("ERR no such key");
    }

    public static CommandException wrongArity(Command command) {
        return new CommandException("ERR wrong number of arguments for '" + command.name() + "' command");
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
