package io.mortise.cli.cluster;

import static java.util.Objects.requireNonNullElse;

import io.mortise.cli.connection.ConnectionSpec;
import io.mortise.cli.connection.InfoFields;
import io.mortise.cli.connection.ServerAddress;
import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * {@code --cluster migrate}: moves all data from one cluster to another while clients use the first.
 *
 * <p>No acknowledged write is lost, because the target serves only after the source has a {@link WriteFence} and the
 * target has every write from before the fence. The pause of writes only hides that moment from clients. It ends by
 * itself, so no failure of this program leaves writers waiting.
 */
final class ClusterMigration {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
    private static final Duration CUTOVER_POLL_INTERVAL = Duration.ofMillis(2);
    private static final Duration RECONNECT_INTERVAL = Duration.ofSeconds(1);
    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(30);
    private static final int CUTOVER_ATTEMPTS = 3;

    /** After this long without a failure, earlier failures no longer count towards the timeout. */
    private static final long RECOVERY_MILLIS = 10_000;

    private final ConnectionSpec connection;
    private final ClusterOptions options;
    private final ClusterOutput output;
    private final Deque<ServerAddress.Tcp> sourceAddresses = new ArrayDeque<>();
    private final Deque<ServerAddress.Tcp> targetAddresses = new ArrayDeque<>();

    /** Held during the cut-over. Ctrl-C and SIGTERM wait for it. */
    private final Object cutover = new Object();

    private volatile boolean interrupted;
    private boolean complete;
    private boolean confirmed;
    private boolean started;
    private int cutovers;

    /** When the current run of failures began, or null while all is well. */
    private @Nullable Long failingSince;

    ClusterMigration(ConnectionSpec connection, ClusterOptions options, ClusterOutput output) {
        this.connection = connection;
        this.options = options;
        this.output = output;
    }

    void run(ServerAddress.Tcp target) {
        if (options.from == null) {
            throw new CliException("[ERR] --cluster-from host:port must name a node of the cluster that has the data.");
        }
        if (options.pauseMillis < 1) {
            throw new CliException("[ERR] --cluster-pause must be above 0.");
        }
        sourceAddresses.add(ServerAddress.Tcp.parse(options.from));
        targetAddresses.add(target);
        Runnable onSignal = this::awaitEndOfCutover;
        output.console().exitActions().add(onSignal);
        try {
            attemptUntilDone();
        } finally {
            output.console().exitActions().remove(onSignal);
        }
    }

    private void awaitEndOfCutover() {
        interrupted = true;
        synchronized (cutover) {
            if (!complete) {
                output.console()
                        .printError(
                                "\nInterrupted. Run the command again to go on, or add --cluster-abort to give up.");
            }
        }
    }

    /** After a node's failure, reads both clusters anew. A failover may have given a shard another primary. */
    private void attemptUntilDone() {
        while (true) {
            try (Cluster source = new Cluster(connection, REPLY_TIMEOUT, output);
                    Cluster target = new Cluster(connection, REPLY_TIMEOUT, output)) {
                load(source, sourceAddresses);
                load(target, targetAddresses);
                attempt(source, target);
                return;
            } catch (CliException e) {
                if (e instanceof MigrationException || !started) {
                    throw e;
                }
                failingSince = requireNonNullElse(failingSince, System.nanoTime());
                if (millisSince(failingSince) > options.timeoutMillis) {
                    throw new CliException(e.getMessage()
                            + "\n[ERR] The migration is not complete. Run the command again when the nodes are up.");
                }
                output.warning(String.valueOf(e.getMessage()).replace("[ERR] ", "") + "; trying again.");
                Console.pause(RECONNECT_INTERVAL);
            }
        }
    }

    /** Asks the first of the addresses, and moves that one to the back if it fails. */
    private static void load(Cluster cluster, Deque<ServerAddress.Tcp> addresses) {
        ServerAddress.Tcp entry = addresses.removeFirst();
        addresses.addLast(entry);
        cluster.load(entry);
        addresses.clear();
        cluster.nodes().forEach(node -> addresses.add(node.address()));
    }

    private void attempt(Cluster source, Cluster target) {
        if (source.find(target.entry().id()).isPresent()) {
            throw new MigrationException("The two addresses belong to the same cluster.");
        }
        MigrationSource origin = new MigrationSource(source, output);
        try (DataTransfer transfer =
                InfoFields.parse(target.entry().require("INFO", "server")).isMortise()
                        ? new ReplicationTransfer(origin, target)
                        : new KeyCopyTransfer(origin, target)) {
            if (options.abort) {
                transfer.abort();
                origin.acceptWrites();
                output.ok("The migration is given up. The source takes writes.");
                return;
            }
            output.step("Copying the data of " + source.entry() + "'s cluster to " + target.entry() + "'s");
            if (options.followOnly && transfer instanceof KeyCopyTransfer) {
                throw new MigrationException(
                        "--cluster-follow-only needs a Mortise target. A copy to Redis ends with this program.");
            }
            transfer.start();
            started = true;
            catchUp(origin, transfer);
            if (options.followOnly) {
                output.ok(
                        "The target has caught up, and keeps following. Run the command without --cluster-follow-only to cut over.");
                return;
            }
            if (!confirmed) {
                confirm();
                catchUp(origin, transfer);
            }
            while (!cutOver(origin, transfer)) {
                output.warning("The target did not catch up within the pause of " + options.pauseMillis
                        + " ms. Try at a quieter time, or raise --cluster-pause.");
                catchUp(origin, transfer);
            }
        }
    }

    private void confirm() {
        try {
            output.confirm("The target has caught up. Stop writes on the source and cut over?");
            confirmed = true;
        } catch (CliException declined) {
            throw new MigrationException(
                    "No cut-over was made. Run the command again to go on, or add --cluster-abort to give up.");
        }
    }

    private void catchUp(MigrationSource origin, DataTransfer transfer) {
        long began = System.nanoTime();
        long shownAt = began;
        for (boolean near = false; !near; ) {
            origin.requireUnchanged();
            near = transfer.advance();
            if (millisSince(began) > RECOVERY_MILLIS) {
                failingSince = null;
            }
            if (near || millisSince(shownAt) >= 1000) {
                transfer.progress().forEach(output::line);
                shownAt = System.nanoTime();
            }
            if (!near && !transfer.hasWork()) {
                Console.pause(POLL_INTERVAL);
            }
        }
    }

    /** Returns false if the target was too slow. The source then goes on as before. */
    private boolean cutOver(MigrationSource origin, DataTransfer transfer) {
        synchronized (cutover) {
            if (interrupted || ++cutovers > CUTOVER_ATTEMPTS) {
                throw new MigrationException(
                        "The cut-over is not complete. Run the command again, or add --cluster-abort to give up.");
            }
            long began = System.nanoTime();
            long pausedMillis;
            boolean fenceStays = origin.isFenced();
            try {
                origin.pauseWrites(options.pauseMillis);
                if (!drain(transfer, began)) {
                    return false;
                }
                origin.refuseWrites();
                origin.requireUnchanged();
                if (!drain(transfer, began)) {
                    return false;
                }
                fenceStays = true; // A shard may serve from now on, even if its reply gets lost.
                transfer.finish();
                complete = true;
                pausedMillis = millisSince(began);
                origin.keepFenceOverRestarts();
                if (options.shutdown) {
                    origin.shutDown();
                }
            } finally {
                if (!fenceStays) {
                    origin.acceptWrites();
                }
                origin.resumeWrites();
            }
            output.ok(
                    "The target has every write, and began to serve " + pausedMillis + " ms after writes were paused.");
            output.line(
                    options.shutdown
                            ? "The source is shut down."
                            : "The source now refuses writes, and its reads are stale. Point the clients at the target, and stop the source.");
            return true;
        }
    }

    private boolean drain(DataTransfer transfer, long began) {
        while (!transfer.hasEveryWrite()) {
            if (millisSince(began) > options.pauseMillis) {
                return false;
            }
            Console.pause(CUTOVER_POLL_INTERVAL);
        }
        return true;
    }

    private static long millisSince(long nanos) {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - nanos);
    }
}
