package io.mortise.delayedqueue;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;

/** Wakes the clients that are blocked on a key when its first job is due. A key has one timer, however many clients wait. */
final class WakeUps {

    private final Map<Queue, Timer> timers = new ConcurrentHashMap<>();

    /** Makes sure that the call's key is signalled at that time or earlier. The key's lock guards its timer. */
    void request(Call call, long time) {
        Queue queue = new Queue(call.keyspace().index(), call.bytes(1).copy());
        Timer old = timers.get(queue);
        if (old != null && old.time() <= time) {
            return;
        }
        if (old != null) {
            old.done().cancel(false);
        }
        CompletableFuture<Void> done = call.server().schedule(time, queue.database(), List.of(queue.name()), timer -> {
            timers.remove(queue);
            timer.keyspace().signalReady(timer.key(1));
        });
        timers.put(queue, new Timer(time, done));
    }

    private record Queue(int database, Bytes name) {}

    private record Timer(long time, CompletableFuture<Void> done) {}
}
