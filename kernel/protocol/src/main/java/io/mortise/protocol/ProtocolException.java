package io.mortise.protocol;

import static java.util.Objects.requireNonNull;

/** Input that is no request. The connection cannot go on after it. */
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
