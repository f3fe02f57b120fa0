package io.mortise.replication;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.StoreFullException;
import io.mortise.spi.session.Worker;
import org.jspecify.annotations.Nullable;

/** Runs the requests of one {@link ReplicatedBatch}, and stops at the first that fails. */
final class BatchRunner {

    private static final int MAX_QUOTE_LENGTH = 200;
    private static final String OUT_OF_MEMORY = "OOM ";

    private int accepted;
    private @Nullable String failure;

    private BatchRunner() {}

    /** Throws a {@link StreamApplier.DivergenceException} if a request fails. Needs the gate. */
    static void run(ReplicatedBatch batch, Worker worker, ReplicationContext context) {
        BatchRunner runner = new BatchRunner();
        try {
            worker.runAll(batch.requests(), runner::accepts);
        } catch (StoreFullException | OutOfMemoryError e) {
            runner.failure = OUT_OF_MEMORY + e;
        } catch (RuntimeException e) {
            runner.failure = e.toString();
        }
        if (runner.failure != null) {
            throw new StreamApplier.DivergenceException(
                    "cannot apply the primary's '"
                            + shorten(batch.requests().get(runner.accepted).get(0)) + "': "
                            + context.server().settings().forLog(runner.failure),
                    runner.failure.startsWith(OUT_OF_MEMORY));
        }
    }

    /** A primary sends only commands that succeeded there, so any error means that the two servers have diverged. */
    private boolean accepts(Bytes reply) {
        Bytes error = ReplicatedBatch.errorIn(reply);
        if (error != null) {
            failure = shorten(error).replaceFirst(", with args.*", "");
            return false;
        }
        accepted++;
        return true;
    }

    private static String shorten(Bytes text) {
        return text.slice(0, Math.min(text.length(), MAX_QUOTE_LENGTH)).toString();
    }
}
