package io.mortise.api.host;

import java.util.List;

/** The server or an extension cannot start. The message tells the operator why, in one line for each fault. */
public final class StartupException extends Exception {

    private static final long serialVersionUID = 1L;

    /** A failure that the message explains in full. */
    public StartupException(String message) {
        super(message);
    }

    /** Throws one failure that lists the faults, unless there are none. */
    public static void throwIfAny(List<String> faults) throws StartupException {
        if (!faults.isEmpty()) {
            throw new StartupException(String.join("\n", faults));
        }
    }

    /** A failure with what was thrown. */
    public StartupException(String message, Throwable cause) {
        super(message, cause);
    }
}
