package io.mortise.api.value;

/** The special values of an expiry time, which is otherwise in Unix milliseconds. */
public final class Expiry {

    /** Does not expire. */
    public static final long NEVER = -1;

    /** The key or field does not exist. */
    public static final long ABSENT = -2;

    /** As an argument: keep the time that the key or field has, if any. */
    public static final long KEEP = -3;

    private Expiry() {}

    /** Whether something with that expiry time is gone by now. It lives through its last millisecond. */
    public static boolean hasPassed(long expiresAt, long now) {
        return expiresAt >= 0 && expiresAt < now;
    }
}
