package io.mortise.cluster;

import io.mortise.api.command.Call;
import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.cluster.topology.ClusterException;
import io.mortise.cluster.topology.Node;
import io.mortise.cluster.topology.SlotSet;
import io.mortise.spi.SystemServer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.PrimitiveIterator;
import java.util.concurrent.locks.LockSupport;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Moves some slots from one shard to another in the background, one slot at a time. It sends both primaries the same
 * commands as {@code mortise-cli --cluster reshard}, so a move has the same guarantees, and {@code --cluster fix}
 * finishes one that a failure has interrupted.
 */
final class SlotMigrationTask implements Runnable {

    private static final Logger LOG = LoggerFactory.getLogger(SlotMigrationTask.class);
    private static final int KEYS_PER_BATCH = 100;
    private static final Duration MIGRATE_TIMEOUT = Duration.ofMinutes(1);
    private static final Duration REPLY_TIMEOUT = MIGRATE_TIMEOUT.multipliedBy(2);
    private static final Duration RETRY_INTERVAL = Duration.ofMillis(100);
    private static final int RETRIES = 300;

    final String id = NodeFile.newId();
    final SlotSet slots;
    final Node source;
    final Node target;
    final long createdAt;

    volatile State state = State.RUNNING;
    volatile String error = "";
    volatile long updatedAt;

    private final NodeConnector connector;
    private volatile boolean cancelled;

    SlotMigrationTask(Call call, SlotSet slots, Node source, Node target) {
        this.connector = new NodeConnector(SystemServer.of(call));
        this.createdAt = call.now();
        this.updatedAt = createdAt;
        this.slots = slots;
        this.source = source;
        this.target = target;
    }

    /** Ends the task after the slot that it is moving, so that no slot stays open. Returns whether it was running. */
    boolean cancel() {
        boolean wasRunning = state == State.RUNNING && !cancelled;
        cancelled = true;
        return wasRunning;
    }

    @Override
    public void run() {
        try (RespClient from = connector.connect(source, REPLY_TIMEOUT);
                RespClient to = connector.connect(target, REPLY_TIMEOUT)) {
            PrimitiveIterator.OfInt remaining = slots.stream().iterator();
            while (remaining.hasNext() && !cancelled && !Thread.currentThread().isInterrupted()) {
                move(remaining.nextInt(), from, to);
                updatedAt = System.currentTimeMillis();
            }
            state = remaining.hasNext() ? State.CANCELLED : State.COMPLETED;
        } catch (IOException | RuntimeException e) {
            error = String.valueOf(e.getMessage());
            updatedAt = System.currentTimeMillis();
            state = State.FAILED;
            LOG.warn(
                    "The migration of slots {} failed: {}. `mortise-cli --cluster fix` finishes a slot that is left open",
                    slots,
                    error);
        }
    }

    private void move(int slot, RespClient from, RespClient to) {
        require(to, "CLUSTER", "SETSLOT", slot, "IMPORTING", source.id());
        require(from, "CLUSTER", "SETSLOT", slot, "MIGRATING", target.id());
        List<String> login = connector.login();
        List<Object> migrateLogin = login.isEmpty() ? List.of() : List.of(login.size() == 1 ? "AUTH" : "AUTH2", login);
        for (List<ByteString> keys = batch(slot, from); !keys.isEmpty(); keys = batch(slot, from)) {
            require(
                    from,
                    "MIGRATE",
                    target.endpoint().host(),
                    connector.port(target),
                    "",
                    0,
                    MIGRATE_TIMEOUT.toMillis(),
                    migrateLogin,
                    "KEYS",
                    keys);
        }
        require(to, "CLUSTER", "SETSLOT", slot, "NODE", target.id());
        require(from, "CLUSTER", "SETSLOT", slot, "NODE", target.id());
    }

    private static List<ByteString> batch(int slot, RespClient from) {
        return require(from, "CLUSTER", "GETKEYSINSLOT", slot, KEYS_PER_BATCH).leaves();
    }

    private static Reply require(RespClient client, Object... request) {
        Reply reply = client.call(request);
        for (int retry = 0;
                retry < RETRIES
                        && reply.isError()
                        && reply.text().contains("TRYAGAIN")
                        && !Thread.currentThread().isInterrupted();
                retry++) {
            LockSupport.parkNanos(RETRY_INTERVAL.toNanos());
            reply = client.call(request);
        }
        if (reply.isError()) {
            throw new ClusterException(reply.text());
        }
        return reply;
    }

    /** How far a task is, with the word for that in Redis's replies and in Valkey's. */
    enum State {
        RUNNING("running", "replicating"),
        COMPLETED("completed", "success"),
        CANCELLED("canceled", "cancelled"),
        FAILED("failed", "failed");

        final String inRedis;
        final String inValkey;

        State(String inRedis, String inValkey) {
            this.inRedis = inRedis;
            this.inValkey = inValkey;
        }
    }
}
