package io.mortise.engines.paged;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Which values have a frozen view, by the number of their {@link Space}. The view reads the pages that the value had
 * when it was frozen, so until it closes those are neither overwritten nor reclaimed. Safe on any thread.
 */
final class Pins {

    private final Map<Long, Pin> pins = new ConcurrentHashMap<>();
    private volatile boolean empty = true;

    private static final class Pin {
        final List<Reference> garbage = new ArrayList<>();
        volatile long firstUnshared;
        int views;
    }

    /** Notes a view of all the space's records, whose ids are below the given one. */
    synchronized void pin(long space, long nextId) {
        Pin pin = pins.computeIfAbsent(space, number -> new Pin());
        pin.firstUnshared = nextId;
        pin.views++;
        empty = false;
    }

    /** Notes that a view has closed, and returns the garbage that was held back for it. */
    synchronized List<Reference> unpin(long space) {
        Pin pin = requireNonNull(pins.get(space));
        if (--pin.views > 0) {
            return List.of();
        }
        pins.remove(space);
        empty = pins.isEmpty();
        return pin.garbage;
    }

    /** Whether a view may read the record. */
    boolean isShared(long space, long id) {
        Pin pin = empty ? null : pins.get(space);
        return pin != null && id < pin.firstUnshared;
    }

    /** Holds garbage back if a view may read it, and tells whether it did. Even a new subtree may have old pages. */
    boolean holdBack(long space, Reference garbage) {
        if (!isShared(space, garbage.kind() == Reference.Kind.SUBTREE ? 0 : garbage.id())) {
            return false;
        }
        synchronized (this) {
            Pin pin = pins.get(space);
            return pin != null && pin.garbage.add(garbage);
        }
    }
}
