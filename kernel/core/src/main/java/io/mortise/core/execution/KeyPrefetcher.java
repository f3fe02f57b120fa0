package io.mortise.core.execution;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.keyspace.Key;
import io.mortise.core.bundle.FailureLog;
import io.mortise.core.command.Request;
import io.mortise.core.command.RequestResolver;
import io.mortise.core.keyspace.Databases;
import io.mortise.core.keyspace.KeyLookup;
import io.mortise.core.session.ClientSession;
import io.mortise.core.store.LockedStore;
import io.mortise.core.store.PrefetchWindow;
import java.util.ArrayList;
import java.util.List;

/**
 * Resolves the requests that are about to run, and tells the store of all their keys at once. The store can then have
 * many cache misses under way together, where running the requests one by one would wait for each. It needs no lock.
 */
public final class KeyPrefetcher {

    /** More cache misses than a core can overlap, and fewer lines than its first cache holds. */
    public static final int WINDOW = 64;

    private static final int CAPACITY = PrefetchWindow.CAPACITY;

    private final FailureLog failures = new FailureLog(KeyPrefetcher.class);
    private final RequestResolver resolver;
    private final Databases databases;
    private final KeyLookup lookup;
    private final PrefetchWindow window;
    private int database;

    KeyPrefetcher(RequestResolver resolver, Databases databases, KeyLookup lookup) {
        this.resolver = resolver;
        this.databases = databases;
        this.lookup = lookup;
        this.window = lookup.window();
    }

    /** Resolves the request and those after it, as far as there is room, and collects their keys. */
    public void add(ClientSession session, Request first) {
        if (session.database() != database) {
            prefetch();
            database = session.database();
        }
        Request runStart = null;
        Request request = first;
        for (int seen = 0; request != null && seen < CAPACITY && hasRoom(); seen++, request = request.next()) {
            resolver.isWellFormed(request);
            request.setPrefetchIndex(window.collected());
            if (runStart != null && continuesRun(runStart, request)) {
                runStart.setStartsElementRun();
                continue;
            }
            runStart = request.hasElement() ? request : null;
            if (request.hasOnlyKey()) {
                window.add(request.onlyKeySlot(), request.onlyKeyHash());
            } else if (request.hasKeys()) {
                collectKeys(request);
            }
        }
    }

    /** Whether enough keys have been collected to be worth a {@link #prefetch()}. */
    public boolean isFull() {
        return window.collected() >= WINDOW;
    }

    /** Passes the collected keys to the store. */
    public void prefetch() {
        try {
            window.prefetch(databases.get(database).store().store());
        } catch (RuntimeException e) { // The keys belong to several clients, and each command will report for itself.
            failures.failed("An engine failed to prefetch", e);
        }
    }

    /** The thread has nothing more to run for now. */
    public void clear() {
        window.clear();
    }

    /** The request has its locks, and is about to run. */
    void beforeRequest(ClientSession session, Request request) {
        if (request.startsElementRun()) {
            try {
                prefetchElements(session, request);
            } catch (RuntimeException e) { // It was only a hint, and the command will report for itself.
                failures.failed("Prefetching the elements of a key failed", e);
            }
        }
        window.seek(request.prefetchIndex());
    }

    /** Prefetches the elements that a run of requests looks up in one key, once the first of them has locked the key. */
    private void prefetchElements(ClientSession session, Request first) {
        if (!first.hasElement()) {
            return;
        }
        LockedStore selected = databases.get(session.database()).store();
        Key key = first.keys().get(0);
        Entry entry = lookup.isLocked(selected, key) ? lookup.findStored(selected, key) : null;
        if (entry != null) {
            List<Bytes> elements = new ArrayList<>(WINDOW / 4);
            for (Request next = first; next != null && continuesRun(first, next); next = next.next()) {
                elements.add(next.element());
                if (elements.size() == CAPACITY) {
                    break;
                }
            }
            entry.prefetch(elements);
        }
    }

    private static boolean continuesRun(Request start, Request request) {
        return request.hasElement() && request.onlyKeyHash() == start.onlyKeyHash();
    }

    private void collectKeys(Request request) {
        for (int position = 1; position < request.count() && hasRoom(); position++) {
            if (request.isKey(position)) {
                window.add(request.slotAt(position), request.hashAt(position));
            }
        }
    }

    private boolean hasRoom() {
        return window.collected() < CAPACITY;
    }
}
