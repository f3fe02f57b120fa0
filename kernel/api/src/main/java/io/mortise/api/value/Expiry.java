package io.mortise.api.value;

/** The special values of an expiry time. Any other expiry time is in Unix milliseconds. */
public final class Expiry {

    /** Does not expire. */
    public static final long NEVER = -1;

    /** The key or field does not exist. */
    public static final long ABSENT = -2;

    /** As an argument: keep the time that the key or field has, if any. */
    public static final long KEEP = -3;

    private Expiry() {}

    /** Returns whether a key or field with that expiry time has expired. It is still alive in that very millisecond. */
    public static boolean hasPassed(long expiresAt, long now) {
        return expiresAt >= 0 && expiresAt < now;
    }
}
