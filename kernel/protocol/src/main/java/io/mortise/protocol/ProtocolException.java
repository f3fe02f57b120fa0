package io.mortise.protocol;

import static java.util.Objects.requireNonNull;

/** A client has sent something that is not a request. The message is its last reply before it is disconnected. */
public final class ProtocolException extends Exception {

    private static final long serialVersionUID = 1L;

    ProtocolException(String fault) {
        super("ERR Protocol error: " + fault, null, false, false);
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
