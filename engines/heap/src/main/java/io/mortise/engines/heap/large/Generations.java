package io.mortise.engines.heap.large;

import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.Value;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Tells the writer of one value which of its parts a frozen view can see. Each part carries the generation in which it
 * was made, and freezing starts a new one. While a view is open, an older part is copied instead of changed.
 */
public final class Generations {

    private final AtomicInteger openViews = new AtomicInteger();
    private int current;

    public int current() {
        return current;
    }

    boolean hasOpenView() {
        return openViews.get() > 0;
    }

    public boolean isShared(int generation) {
        return generation != current && hasOpenView();
    }

    /** Protects every part that exists now, until the view of the snapshot is closed. */
    public FrozenValue freeze(Value snapshot) {
        current++;
        openViews.incrementAndGet();
        AtomicBoolean closed = new AtomicBoolean();
        return new FrozenValue() {
            @Override
            public Value value() {
                return snapshot;
            }

            @Override
            public void close() {
                if (!closed.getAndSet(true)) {
                    openViews.decrementAndGet();
                }
            }
        };
    }
}
