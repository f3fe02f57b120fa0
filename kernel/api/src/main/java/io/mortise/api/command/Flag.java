package io.mortise.api.command;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A property of a command. The flags that Redis also has come first, in the order in which {@code COMMAND INFO} lists
 * them.
 */
public enum Flag {
    /** May change data. A command without this flag gets an error if it tries to. */
    WRITE("write", "write"),
    /** Reads data and changes none. */
    READ_ONLY("readonly", "read"),
    /** May use more memory, so it is refused while the server is over its memory limit. */
    DENY_OOM("denyoom"),
    /** An administrative command, in the ACL categories {@code admin} and {@code dangerous}. */
    ADMIN("admin", "admin", "dangerous"),
    /** Part of publish and subscribe. */
    PUBSUB("pubsub", "pubsub"),
    /** Refused inside scripts. */
    NO_SCRIPT("noscript"),
    /** May block the client, with {@link Call#block}. */
    BLOCKING("blocking", "blocking"),
    /** Allowed while data loads. */
    LOADING("loading"),
    /** Allowed on a replica that has lost its primary and refuses to serve stale data. */
    STALE("stale"),
    /** Not shown by {@code MONITOR}. */
    SKIP_MONITOR("skip_monitor"),
    /** Not kept in the slow log. */
    SKIP_SLOWLOG("skip_slowlog"),

    /** In a cluster, runs as if {@code ASKING} had come before it. */
    ASKING("asking"),
    /** Takes constant or logarithmic time. */
    FAST("fast", "fast"),
    /** Allowed before authentication. */
    NO_AUTH("no_auth"),
    /** May be called with no keys, as {@code EVAL} may. */
    NO_MANDATORY_KEYS("no_mandatory_keys"),
    /** Refused on a replica that is loading new data while it still serves the old data. */
    NO_ASYNC_LOADING("no_async_loading"),
    /** Refused inside a transaction. */
    NO_MULTI("no_multi"),
    /**
     * Allowed while a busy script holds the server. The command then runs without locks, so it must not use any data.
     */
    ALLOW_BUSY("allow_busy"),
    /** Runs at once after {@code MULTI}, instead of being queued. */
    UNQUEUED(null),
    /**
     * May take long, or wait for I/O. The command runs on a background thread, so that the I/O thread can serve its
     * other clients. It still holds the locks of its {@link Scope}, so commands that need the same locks wait. To wait for I/O without that, use {@link
     * Call#await}.
     */
    LONG_RUNNING(null),
    /**
     * Takes constant time, like a {@link #FAST} command, but is not in the ACL category {@code fast}. {@code SET} is an
     * example.
     */
    BRIEF(null),
    /** Allowed on a RESP2 connection that has subscribed. */
    SUBSCRIBER(null),

    /** Refused unless {@code enable-debug-command} allows it. Every subcommand of {@code DEBUG} has this flag. */
    DEBUGGING(null),
    /** Refused unless {@code enable-module-command} allows it, since it changes what code the server runs. */
    LOADS_CODE(null),
    /** Counts as one change towards the {@code save} setting, however many changes the handler makes. */
    ONE_CHANGE(null),
    /**
     * The request itself is journalled. Without this flag, the kernel journals each change that the handler makes.
     *
     * <p>Use the flag only for a command that Redis has too, that does not block, and whose effect depends on neither time
     * nor chance. The AOF and the replicas then need the bundle that has the command.
     * Another command may have the flag if it calls {@link Call#restate} with such a request.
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
