package io.mortise.api.command;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A property of a command. Those that Redis has are in the order in which {@code COMMAND INFO} lists them. */
public enum Flag {
    /** May change data. No other command can. */
    WRITE("write", "write"),
    /** Reads data and changes none. */
    READ_ONLY("readonly", "read"),
    /** May use more memory. */
    DENY_OOM("denyoom"),
    /** For operators. */
    ADMIN("admin", "admin", "dangerous"),
    /** Part of publish and subscribe. */
    PUBSUB("pubsub", "pubsub"),
    /** Not for scripts. */
    NO_SCRIPT("noscript"),
    /** May wait for data. */
    BLOCKING("blocking", "blocking"),
    /** Allowed while data loads. */
    LOADING("loading"),
    /** Allowed on a replica that has lost its primary. */
    STALE("stale"),
    /** Not shown to monitors. */
    SKIP_MONITOR("skip_monitor"),
    /** Not kept in the slow log. */
    SKIP_SLOWLOG("skip_slowlog"),

    /** In a cluster, runs as if {@code ASKING} had come before it. */
    ASKING("asking"),
    /** Takes constant or logarithmic time. */
    FAST("fast", "fast"),
    /** Allowed before authentication. */
    NO_AUTH("no_auth"),
    /** Its count of keys may be zero. */
    NO_MANDATORY_KEYS("no_mandatory_keys"),
    /** Not for a replica that loads new data while it serves the old. */
    NO_ASYNC_LOADING("no_async_loading"),
    /** Refused inside a transaction. */
    NO_MULTI("no_multi"),
    /** Runs beside a command that is busy, with no locks, so it may touch no data. */
    ALLOW_BUSY("allow_busy"),
    /** Runs at once inside a transaction, where other commands are queued. */
    UNQUEUED(null),
    /** May take long or wait for I/O, so it runs beside the I/O threads, which go on serving their other clients. */
    LONG_RUNNING(null),
    /** Takes constant time like a {@link #FAST} command, but is not in that category, as {@code SET} is not in Redis. */
    BRIEF(null),
    /** Allowed on a RESP2 connection that has subscribed. */
    SUBSCRIBER(null),

    /** Refused unless {@code enable-debug-command} allows it. Every subcommand of {@code DEBUG} has it. */
    DEBUGGING(null),
    /** Refused unless {@code enable-module-command} allows it, since it changes what code the server runs. */
    LOADS_CODE(null),
    /** Counts as one change for the {@code save} rules, however many it takes to carry it out. */
    ONE_CHANGE(null),
    /**
     * Journalled as the request itself, where other commands are journalled as the changes that their values record.
     * Only for a Redis 7.4 command whose effect depends on neither time nor chance, and that does not block, or
     * for one that {@linkplain Call#restate restates} itself as such.
     */
    VERBATIM(null);

    private final @Nullable String redisName;

    @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
    private final List<String> categories;

    Flag(@Nullable String redisName, String... categories) {
        this.redisName = redisName;
        this.categories = List.of(categories);
    }

    /** The name in {@code COMMAND INFO}, or null for a flag that only the kernel reads. */
    public @Nullable String redisName() {
        return redisName;
    }

    List<String> categories() {
        return categories;
    }

    @SuppressWarnings("EnumOrdinal") // The bit never leaves the process.
    long bit() {
        return 1L << ordinal();
    }
}
