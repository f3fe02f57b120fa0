package io.mortise.api.host;

/** The server or an extension cannot start. The message is one line that tells the operator why. */
public final class StartupException extends Exception {

    private static final long serialVersionUID = 1L;

    /** A failure that the message explains in full. */
    public StartupException(String message) {
        super(message);
    }

    /** A failure with what was thrown. */
    public StartupException(String message, Throwable cause) {
        super(message, cause);
    }
}
