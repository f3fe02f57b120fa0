package io.mortise.api.engine;

import java.io.IOException;
import java.io.UncheckedIOException;

/** A store's files are damaged or cannot be read. The client gets the message, which should name the file. */
public final class StoreReadException extends UncheckedIOException {
    private static final long serialVersionUID = 1;

    /** Wraps the engine's own report. */
    public StoreReadException(IOException cause) {
        super(cause.getMessage(), cause);
    }
}
