package io.mortise.search.match;

import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import java.util.concurrent.TimeUnit;

/** Ends a query that runs past its timeout, or that would fill the Java heap. */
public final class QueryBudget {

    public static final String TIMED_OUT = "Timeout limit was reached";

    private static final int STEPS_PER_LOOK = 256;
    private static final long BYTES_PER_LOOK = 1 << 20;

    private final Call call;
    private final long started = System.nanoTime();
    private final long allowedNanos;
    private long steps;
    private long bytes;

    /** A timeout of 0 means no limit. */
    public QueryBudget(Call call, long timeoutMillis) {
        this.call = call;
        this.allowedNanos = timeoutMillis == 0 ? Long.MAX_VALUE : TimeUnit.MILLISECONDS.toNanos(timeoutMillis);
    }

    /** Notes a small piece of work, such as checking one document. */
    public void step() {
        if (++steps % STEPS_PER_LOOK == 0) {
            checkTime();
        }
    }

    public void checkTime() {
        if (System.nanoTime() - started > allowedNanos) {
            throw new CommandException(TIMED_OUT);
        }
    }

    /** Notes that the query holds that many more bytes. */
    public void hold(long more) {
        bytes += more;
        if (bytes > BYTES_PER_LOOK) {
            call.requireRoom(0, 2 * bytes);
            checkTime();
            bytes = 0;
        }
    }
}
