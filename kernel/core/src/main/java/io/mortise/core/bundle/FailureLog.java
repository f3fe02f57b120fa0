package io.mortise.core.bundle;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs each kind of failure at most once a minute, since a broken callback may fail for every command. */
public final class FailureLog {

    private static final long INTERVAL_NANOS = TimeUnit.MINUTES.toNanos(1);

    private final Logger log;
    private final Map<String, Long> lastLogged = new ConcurrentHashMap<>();

    public FailureLog(Class<?> user) {
        this.log = LoggerFactory.getLogger(user);
    }

    /** Logs that a callback in that role, such as {@code "Guard"}, has thrown. */
    public void failed(String role, Object callback, Throwable cause) {
        failed(role + " " + callback.getClass().getName() + " failed", cause);
    }

    /** Failures with equal messages are of one kind. */
    public void failed(String message, Throwable cause) {
        long now = System.nanoTime();
        Long last = lastLogged.get(message);
        if (last == null || now - last > INTERVAL_NANOS) {
            lastLogged.put(message, now);
            log.error("{}", message, cause);
        }
    }
}
