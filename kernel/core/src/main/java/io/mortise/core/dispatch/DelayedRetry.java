package io.mortise.core.dispatch;

import io.mortise.core.keyspace.Step;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** A request that has not run, because the server is still freeing the memory for it. It is tried again shortly. */
final class DelayedRetry implements Suspension {
    private static final long DELAY_MILLIS = 1;

    @Override
    public void start(Step step, Resumption resumption) {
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
