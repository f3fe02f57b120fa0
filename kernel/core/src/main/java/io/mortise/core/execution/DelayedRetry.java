package io.mortise.core.execution;

import io.mortise.core.session.Suspension;
import io.mortise.core.session.Suspension.Resumption;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Holds up a request that cannot go on right now, and has it tried again shortly. The client does not count as blocked. */
enum DelayedRetry implements Suspension {
    /** The handler has not run, because the server is still freeing the memory for it. */
    BEFORE_RUN,
    /** The handler has run, and has come to a partition that another thread holds. */
    AFTER_RUN;

    private static final long DELAY_MILLIS = 1;

    @Override
    public void start(Resumption resumption) {
        Future<?> unused = resumption.schedule(() -> resumption.resume(null), DELAY_MILLIS);
    }

    @Override
    public boolean isWaiting() {
        return false;
    }

    @Override
    public boolean interrupt(@Nullable String error) {
        return false;
    }

    @Override
    public boolean cancel() {
        return false;
    }
}
