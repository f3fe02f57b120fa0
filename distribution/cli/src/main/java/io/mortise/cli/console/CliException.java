package io.mortise.cli.console;

import java.io.EOFException;
import java.net.UnknownHostException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;

/** An error that aborts the current operation. The user sees only its message. */
public class CliException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public CliException(String message) {
        super(message);
    }

    /** What went wrong, followed by the reason that the system gave. */
    public CliException(String what, Throwable cause) {
        super(what + ": " + reason(cause), cause);
    }

    private static String reason(Throwable failure) {
        if (failure.getCause() != null && failure instanceof RuntimeException) {
            return reason(failure.getCause());
        } else if (failure instanceof EOFException) {
            return "Server closed the connection";
        } else if (failure instanceof UnknownHostException) {
            return "Name or service not known";
        } else if (failure instanceof NoSuchFileException) {
            return "No such file or directory";
        } else if (failure instanceof AccessDeniedException) {
            return "Permission denied";
        }
        return Objects.requireNonNullElse(failure.getMessage(), failure.toString());
    }
}
