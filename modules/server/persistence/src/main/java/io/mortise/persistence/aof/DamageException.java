package io.mortise.persistence.aof;

import java.io.IOException;
import java.nio.file.Path;

/** A file holds something that cannot be loaded. The message names the file, the offset and the fault. */
public final class DamageException extends IOException {
    private static final long serialVersionUID = 1L;

    private final long offset;

    public DamageException(Path file, long offset, String fault) {
        super(file + " cannot be loaded at offset " + offset + ": " + fault);
        this.offset = offset;
    }

    public long offset() {
        return offset;
    }
}
