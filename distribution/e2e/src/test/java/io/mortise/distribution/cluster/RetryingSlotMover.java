package io.mortise.distribution.cluster;

import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import io.mortise.distribution.fault.ProxiedNode;
import io.mortise.testkit.Await;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** Moves a slot one key at a time, as an operator would who starts over after every error. */
final class RetryingSlotMover {

    private static final Duration PATIENCE = Duration.ofSeconds(2);
    private static final Duration PACE = Duration.ofMillis(20);
    private static final int MIGRATE_MILLIS = 500;

    final Shard source;
    final Shard target;

    private final long slot;
    private final AtomicInteger moved = new AtomicInteger();
    private volatile boolean done;
    private volatile String lastError = "none";

    RetryingSlotMover(long slot, Shard source, Shard target) {
        this.slot = slot;
        this.source = source;
        this.target = target;
    }

    int keysMoved() {
        return moved.get();
    }

    boolean isDone() {
        return done;
    }

    String lastError() {
        return lastError;
    }

    void attempt() {
        ProxiedNode from = done ? null : source.primary().orElse(null);
        ProxiedNode to = done ? null : target.primary().orElse(null);
        if (from == null || to == null) {
            return;
        }
        try (RespClient giver = from.connect(PATIENCE);
                RespClient taker = to.connect(PATIENCE)) {
            String takersId = taker.require("CLUSTER", "MYID").text();
            Reply importing = taker.call(
                    "CLUSTER",
                    "SETSLOT",
                    slot,
                    "IMPORTING",
                    giver.require("CLUSTER", "MYID").text());
            if (!importing.toString().contains("already the owner")) {
                giver.require("CLUSTER", "SETSLOT", slot, "MIGRATING", takersId);
                migrate(giver, to);
                taker.require("CLUSTER", "SETSLOT", slot, "NODE", takersId);
            }
            giver.require("CLUSTER", "SETSLOT", slot, "NODE", takersId);
            done = true;
        } catch (IllegalStateException | UncheckedIOException e) {
            lastError = e.toString();
        }
    }

    private void migrate(RespClient giver, ProxiedNode to) {
        for (List<ByteString> key = next(giver); !key.isEmpty(); key = next(giver)) {
            giver.require("MIGRATE", "127.0.0.1", to.publicPort(), key, 0, MIGRATE_MILLIS, "REPLACE");
            moved.incrementAndGet();
            Await.elapsed(PACE);
        }
    }

    private List<ByteString> next(RespClient giver) {
        return giver.require("CLUSTER", "GETKEYSINSLOT", slot, 1).leaves();
    }
}
