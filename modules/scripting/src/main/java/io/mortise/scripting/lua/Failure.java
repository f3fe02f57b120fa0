package io.mortise.scripting.lua;

/** An error that Lua code has not caught. */
public final class Failure extends Exception {

    private static final long serialVersionUID = 1L;

    private final String reason;
    private final String place;

    Failure(String reason, String place) {
        super(reason, null, false, false);
        this.reason = reason;
        this.place = place;
    }

    /** The error; if the code was running, it starts with an error code. */
    public String reason() {
        return reason;
    }

    /** The chunk and line, as in {@code @user_script:1}, or the empty string. */
    public String place() {
        return place;
    }
}
