package io.mortise.scripting.lua;

/** An error that Lua code has not caught. */
public final class LuaException extends Exception {

    private static final long serialVersionUID = 1L;

    private final String reason;
    private final String place;
    private final boolean stopped;

    LuaException(String reason, String place, boolean stopped) {
        super(reason, null, false, false);
        this.reason = reason;
        this.place = place;
        this.stopped = stopped;
    }

    /** The error; if the code was running, it starts with an error code. */
    public String reason() {
        return reason;
    }

    /** Whether the server has stopped the code, as at a limit. If not, the error is the code's own. */
    public boolean wasStopped() {
        return stopped;
    }

    /** The chunk and line, as in {@code @user_script:1}, or the empty string. */
    public String place() {
        return place;
    }
}
