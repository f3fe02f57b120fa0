package io.mortise.persistence.aof;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;

/** Redis's annotation {@code #TS:<Unix seconds>}, which says when the writes that follow it were made. */
public final class Timestamp {

    /** Stands for a time that is not known. */
    public static final long NONE = -1;

    private static final Bytes TAG = Bytes.of("#TS:");

    private Timestamp() {}

    public static Bytes of(long seconds) {
        return Bytes.of(TAG + Long.toString(seconds) + "\r\n");
    }

    /** The time in an annotation, or {@link #NONE} for another kind of annotation. */
    static long in(Bytes line) {
        return line.startsWith(TAG)
                ? Numbers.parseOr(
                        Bytes.of(line.slice(TAG.length(), line.length())
                                .toString()
                                .strip()),
                        NONE)
                : NONE;
    }
}
