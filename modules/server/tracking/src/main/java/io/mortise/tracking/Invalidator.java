package io.mortise.tracking;

import io.mortise.api.Report;
import io.mortise.api.Subscription;
import io.mortise.api.command.Guard;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.KeyListener;
import io.mortise.api.session.Session;
import io.mortise.api.setting.Setting;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.SystemSession;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Follows reads and changes while any client tracks, and sends the invalidations. A read is noted while its key is
 * still locked, so no change can slip in between a client's reading a value and its being owed a message.
 */
final class Invalidator implements KeyListener {

    private final SystemServer server;
    private final Setting<Long> maxKeys;
    private final Map<Long, Tracker> trackers = new ConcurrentHashMap<>();
    private final Readers readers = new Readers();
    private final Broadcasts broadcasts = new Broadcasts();
    private List<Subscription> hooks = List.of();

    /** Set and cleared by a command that runs alone. */
    private boolean flushed;

    Invalidator(SystemServer server, Setting<Long> maxKeys) {
        this.server = server;
        this.maxKeys = maxKeys;
    }

    @Nullable
    Tracker trackerOf(SystemSession session) {
        return trackers.get(session.id());
    }

    synchronized void enable(Tracker tracker) {
        Tracker replaced = trackers.put(tracker.session().id(), tracker);
        if (replaced != null) {
            broadcasts.remove(replaced);
        }
        broadcasts.add(tracker);
        tracker.show();
        if (hooks.isEmpty()) {
            hooks = List.of(server.listen(this), server.guard(this::noteAttempt));
        }
    }

    synchronized void disable(SystemSession session) {
        Tracker tracker = trackers.remove(session.id());
        if (tracker == null) {
            return;
        }
        broadcasts.remove(tracker);
        tracker.hide();
        if (trackers.isEmpty()) {
            hooks.forEach(Subscription::close);
            hooks = List.of();
            readers.clear();
        }
    }

    /** Disconnects the tracking clients, which is how they learn that their caches are no longer kept fresh. */
    void close() {
        for (Tracker tracker : trackers.values()) {
            disable(tracker.session());
            tracker.session().close();
        }
    }

    /** Invalidates keys until the table is within its limit. */
    void trim() {
        long limit = maxKeys.get();
        while (limit > 0 && readers.keyCount() > limit) {
            Key key = readers.next();
            if (key != null) {
                invalidate(key, null);
            }
        }
    }

    void report(Report report) {
        report.add("clients", "tracking_clients", trackers.size());
        if (report.wants("stats")) {
            report.add("stats", "tracking_total_keys", readers.keyCount());
            report.add("stats", "tracking_total_items", readers.itemCount());
            report.add("stats", "tracking_total_prefixes", broadcasts.prefixCount());
        }
    }

    @Override
    public void read(List<Key> keys, Session session) {
        Tracker tracker = trackerOf((SystemSession) session);
        if (tracker != null && tracker.cachesReads()) {
            keys.forEach(key -> readers.add(key, session.id()));
            trim();
        }
    }

    @Override
    public void changed(int database, Key key, @Nullable Session session) {
        broadcasts.note(key.name(), (SystemSession) session);
        invalidate(key, (SystemSession) session);
    }

    @Override
    public void cleared(int database) {
        readers.clear();
        flushed = true;
    }

    @Override
    public void stepEnded() {
        if (flushed) {
            flushed = false;
            trackers.values().forEach(tracker -> tracker.invalidate(server.sessions(), Tracker.EVERYTHING));
        }
        broadcasts.send(server.sessions());
    }

    private void invalidate(Key key, @Nullable SystemSession writer) {
        for (long id : readers.take(key)) {
            Tracker tracker = trackers.get(id);
            if (tracker != null && tracker.mode() != Mode.BCAST && tracker.mindsChangeBy(writer)) {
                tracker.invalidate(server.sessions(), List.of(key.name()));
            }
        }
    }

    /** A guard that refuses nothing: it is the way to see where each of a client's commands begins. */
    private @Nullable String noteAttempt(Guard.Attempt attempt) {
        SystemSession session = SystemSession.of(attempt);
        Tracker tracker = trackerOf(session);
        if (tracker != null
                && attempt.caller() == null
                && !session.transaction().isOpen()) {
            tracker.beginCommand(attempt.command());
        }
        return null;
    }
}
