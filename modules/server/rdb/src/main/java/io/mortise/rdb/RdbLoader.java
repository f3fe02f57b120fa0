package io.mortise.rdb;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Handler;
import io.mortise.spi.session.Worker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads an RDB into a server, in batches of a few milliseconds between which other commands can run.
 *
 * <pre>{@code
 * RdbLoader loader = new RdbLoader(reader, worker, Set.of(Option.DROP_EXPIRED));
 * while (loader.loadBatch()) {
 *     progress = reader.offset();
 * }
 * }</pre>
 *
 * <p>The keys and named states are added to what is there. After a failure the server holds a part of them. The
 * channel is read while other commands wait, so it should not be a slow one.
 */
public final class RdbLoader {

    private static final Logger LOG = LoggerFactory.getLogger(RdbLoader.class);
    private static final long BATCH_NANOS = 3_000_000;

    /** The kernel is quickest with few keys open. */
    private static final int STEPS_PER_COMMAND = 8;

    private final RdbReader reader;
    private final Worker worker;
    private final Set<Option> options;
    private final Handler command = this::loadSome;
    private final Map<String, Map<String, Bytes>> heldStates = new HashMap<>();
    private @Nullable ServerSink sink;
    private boolean more = true;

    public RdbLoader(RdbReader reader, Worker worker, Set<Option> options) {
        this.reader = reader;
        this.worker = worker;
        this.options = options;
    }

    /**
     * Loads for a few milliseconds, and tells whether there is more.
     *
     * @throws RdbException if the data is damaged or not supported
     */
    public boolean loadBatch() throws IOException {
        try {
            worker.exclusively(() -> {
                for (long start = System.nanoTime(); more && System.nanoTime() - start < BATCH_NANOS; ) {
                    worker.apply(command);
                }
            });
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
        if (!more && sink != null) {
            sink.rawValues.forEach((type, keys) -> LOG.warn(
                    "No bundle can read the type {}. Its {} keys are kept and saved as they came", type, keys));
        }
        return more;
    }

    public long loadedKeys() {
        return sink == null ? 0 : sink.loadedKeys;
    }

    /** How many keys were dropped because they had expired. */
    public long expiredKeys() {
        return sink == null ? 0 : sink.expiredKeys;
    }

    /** The named states that {@link Option#HOLD_STATES} has kept from the server. */
    public Map<String, Map<String, Bytes>> heldStates() {
        return heldStates;
    }

    private void loadSome(Call call) {
        if (sink == null) {
            long cutoff = options.contains(Option.DROP_EXPIRED) ? call.now() : Long.MIN_VALUE;
            sink = new ServerSink(
                    call,
                    cutoff,
                    options.contains(Option.REPLACE),
                    options.contains(Option.HOLD_STATES) ? heldStates : null);
        }
        sink.resume(call);
        try {
            for (int step = 0; more && step < STEPS_PER_COMMAND; step++) {
                more = reader.advance(sink);
            }
        } catch (IOException e) {
            sink.abandonKey();
            throw new UncheckedIOException(e);
        } catch (RuntimeException | OutOfMemoryError e) {
            sink.abandonKey();
            throw e;
        }
    }

    /** How to load. */
    public enum Option {
        /** Leaves out keys and fields whose time has passed. Not for data that a journal continues. */
        DROP_EXPIRED,

        /** Overwrites a key or library of the same name, which is otherwise damage. */
        REPLACE,
        /** Leaves the server's named states, such as its function libraries, as they are. */
        HOLD_STATES
    }
}
