package io.mortise.engines.paged;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Protects the pages of frozen values, by the number of their {@link PageSpace}. A frozen value reads the pages that it had when
 * it was frozen, so those pages are neither overwritten nor reclaimed until it is closed. Thread-safe. */
final class PinnedPages {

    private final Map<Long, Pin> pins = new ConcurrentHashMap<>();
    private volatile boolean empty = true;

    private static final class Pin {
        final List<RecordReference> garbage = new ArrayList<>();
        volatile long firstUnshared;
        int views;
    }

    /** Registers a frozen view, which may read every record of the space whose id is below {@code nextId}. */
    synchronized void pin(long space, long nextId) {
        Pin pin = pins.computeIfAbsent(space, number -> new Pin());
        pin.firstUnshared = nextId;
        pin.views++;
        empty = false;
    }

    /** Unregisters a view. For the last view of a space, returns the records whose freeing was deferred. */
    synchronized List<RecordReference> unpin(long space) {
        Pin pin = requireNonNull(pins.get(space));
        if (--pin.views > 0) {
            return List.of();
        }
        pins.remove(space);
        empty = pins.isEmpty();
        return pin.garbage;
    }

    /** The records whose freeing is deferred now. */
    synchronized List<RecordReference> deferred() {
        return pins.values().stream().flatMap(pin -> pin.garbage.stream()).toList();
    }

    /** Whether a view may read the record. */
    boolean isShared(long space, long id) {
        Pin pin = empty ? null : pins.get(space);
        return pin != null && id < pin.firstUnshared;
    }

    /** Defers freeing the records if a view may read them, and returns whether it did. Even a new subtree may have old pages. */
    boolean deferFree(long space, RecordReference garbage) {
        if (!isShared(space, garbage.kind() == RecordReference.Kind.SUBTREE ? 0 : garbage.id())) {
            return false;
        }
        synchronized (this) {
            Pin pin = pins.get(space);
            return pin != null && pin.garbage.add(garbage);
        }
    }
}
