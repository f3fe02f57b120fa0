package io.mortise.core.keyspace;

import io.mortise.api.command.Wait;
import io.mortise.api.engine.Entry;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ValueType;
import io.mortise.core.keyspace.WaitQueues.Line;
import io.mortise.core.keyspace.WaitQueues.Waiter;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The keys with waiters that a step has changed. Serving one waiter can make further keys ready. */
final class ReadyKeys {

    private final Set<Ready> ready = new LinkedHashSet<>();
    private boolean serving;

    void signal(Database database, Key key) {
        if (!database.waiting.isEmpty() && database.waiting.of(key) != null) {
            ready.add(new Ready(database, key));
        }
    }

    void signalAll(Database database) {
        database.waiting.keys().forEach(key -> signal(database, key));
    }

    /** Serves the waiters, oldest first. Their own steps end inside this call, and leave their keys to it. */
    void serve(Step step) {
        if (ready.isEmpty() || serving) {
            return;
        }
        serving = true;
        try {
            while (!ready.isEmpty()) {
                Ready next = ready.iterator().next();
                ready.remove(next);
                Line line = next.database.waiting.of(next.key);
                if (line != null) {
                    serve(step, next, line);
                }
            }
        } finally {
            serving = false;
        }
    }

    /** A push usually feeds the oldest few, so the line is copied only when its head stays and others might go. */
    private static void serve(Step step, Ready key, Line line) {
        Waiter oldest = line.oldest();
        while (oldest != null && offer(step, key, oldest)) {
            oldest = line.oldest();
        }
        if (oldest != null && (key.type() != null || line.mindsLoss())) {
            for (Waiter waiter : line.all()) {
                if (!waiter.equals(oldest)) {
                    offer(step, key, waiter);
                }
            }
        }
    }

    private static boolean offer(Step step, Ready key, Waiter waiter) {
        Wait wait = waiter.waitsFor();
        return (wait.alsoOnLoss() || key.type() == wait.type()) && waiter.serve(step);
    }

    private record Ready(Database database, Key key) {
        @Nullable
        ValueType type() {
            Entry entry = database.contents().partitionOf(key).find(key);
            return entry == null ? null : entry.type();
        }
    }
}
