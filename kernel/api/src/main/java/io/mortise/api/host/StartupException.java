package io.mortise.api.host;

import java.util.List;

/** The server or an extension cannot start. The message is shown to the operator, and has one line for each problem. */
public final class StartupException extends Exception {

    private static final long serialVersionUID = 1L;

    /** Creates an exception whose message fully explains the problem. */
    public StartupException(String message) {
        super(message);
    }

    /** Throws one exception that lists all the problems. Does nothing if the list is empty. */
    public static void throwIfAny(List<String> faults) throws StartupException {
        if (!faults.isEmpty()) {
            throw new StartupException(String.join("\n", faults));
        }
    }

    /** Creates an exception with a cause. */
    public StartupException(String message, Throwable cause) {
        super(message, cause);
    }
}
