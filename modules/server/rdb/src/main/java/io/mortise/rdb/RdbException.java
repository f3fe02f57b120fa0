package io.mortise.rdb;

import java.io.IOException;

/** The input is damaged, or holds something that Mortise cannot load. */
public final class RdbException extends IOException {

    private static final long serialVersionUID = 1L;

    private final long offset;
    private final String reason;

    RdbException(long offset, String reason) {
        super(reason + " at offset " + offset);
        this.offset = offset;
        this.reason = reason;
    }

    /** How many bytes had been read when the fault showed. */
    public long offset() {
        return offset;
    }

    /** What is wrong, without the offset. */
    public String reason() {
        return reason;
    }
}
