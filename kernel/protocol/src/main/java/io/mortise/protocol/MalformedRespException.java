package io.mortise.protocol;

import static java.util.Objects.requireNonNull;

import java.io.IOException;

/** The input of a {@link RespReader} breaks the protocol, and cannot be read any further. */
public final class MalformedRespException extends IOException {
    private static final long serialVersionUID = 1L;

    private final long offset;

    MalformedRespException(long offset, String message) {
        super(message);
        this.offset = offset;
    }

    /** The {@linkplain InputBuffer#offset() offset} at which the fault was found. */
    public long offset() {
        return offset;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
