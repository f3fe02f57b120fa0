package io.mortise.search;

import io.mortise.api.command.CommandException;
import io.mortise.search.match.QueryBudget;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The time that a request has for its exchanges with the shards. */
final class Deadline {

    private static final long SHORTEST_PAUSE_MILLIS = 2;
    private static final long LONGEST_PAUSE_MILLIS = 100;

    private final long started = System.nanoTime();
    private final long allowedMillis;

    /** A timeout of 0 means no limit. */
    Deadline(long timeoutMillis) {
        this.allowedMillis = timeoutMillis;
    }

    boolean hasPassed() {
        return allowedMillis != 0 && elapsedMillis() >= allowedMillis;
    }

    /** The time that is left, as a timeout. */
    long remainingMillis() {
        return allowedMillis == 0 ? 0 : Math.max(1, allowedMillis - elapsedMillis());
    }

    /** Gives the work up at the deadline. The result then fails with the error of a query that has timed out. */
    <T> CompletableFuture<T> limit(CompletableFuture<T> work) {
        return allowedMillis == 0
                ? work
                : work.orTimeout(remainingMillis(), TimeUnit.MILLISECONDS)
                        .exceptionallyCompose(failure -> CompletableFuture.failedFuture(
                                failure instanceof TimeoutException
                                        ? new CommandException(QueryBudget.TIMED_OUT)
                                        : failure));
    }

    /** Completes when it is time to try again. The pauses grow with the time that has passed. */
    CompletableFuture<Boolean> pause() {
        long millis = Math.min(SHORTEST_PAUSE_MILLIS + elapsedMillis() / 4, LONGEST_PAUSE_MILLIS);
        return new CompletableFuture<Boolean>().completeOnTimeout(true, millis, TimeUnit.MILLISECONDS);
    }

    private long elapsedMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - started);
    }
}
