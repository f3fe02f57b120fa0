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
 * Listens to reads and writes while any client has tracking on, and sends the invalidations. A read is recorded while
 * its key is still locked, so no write can happen between the read and its recording.
 */
final class Invalidator implements KeyListener {

    private final SystemServer server;
    private final Setting<Long> maxKeys;
    private final Map<Long, Tracker> trackers = new ConcurrentHashMap<>();
    private final TrackingTable trackingTable = new TrackingTable();
    private final PrefixTable prefixTable = new PrefixTable();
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
            prefixTable.remove(replaced);
        }
        prefixTable.add(tracker);
        tracker.addClientFlags();
        if (hooks.isEmpty()) {
            hooks = List.of(server.listen(this), server.guard(this::onCommandStart));
        }
    }

    synchronized void disable(SystemSession session) {
        Tracker tracker = trackers.remove(session.id());
        if (tracker == null) {
            return;
        }
        prefixTable.remove(tracker);
        tracker.removeClientFlags();
        if (trackers.isEmpty()) {
            hooks.forEach(Subscription::close);
            hooks = List.of();
            trackingTable.clear();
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
        while (limit > 0 && trackingTable.keyCount() > limit) {
            Key key = trackingTable.next();
            if (key != null) {
                invalidate(key, null);
            }
        }
    }

    void report(Report report) {
        report.add("clients", "tracking_clients", trackers.size());
        if (report.wants("stats")) {
            report.add("stats", "tracking_total_keys", trackingTable.keyCount());
            report.add("stats", "tracking_total_items", trackingTable.itemCount());
            report.add("stats", "tracking_total_prefixes", prefixTable.prefixCount());
        }
    }

    @Override
    public void read(List<Key> keys, Session session) {
        Tracker tracker = trackerOf((SystemSession) session);
        if (tracker != null && tracker.cachesReads()) {
            keys.forEach(key -> trackingTable.add(key, session.id()));
            trim();
        }
    }

    @Override
    public void changed(int database, Key key, @Nullable Session session) {
        SystemSession writer = (SystemSession) session;
        prefixTable.recordChange(key.name(), writer);
        invalidate(key, writer);
    }

    @Override
    public void cleared(int database) {
        trackingTable.clear();
        flushed = true;
    }

    @Override
    public void stepEnded() {
        if (flushed) {
            flushed = false;
            trackers.values().forEach(tracker -> tracker.invalidate(server.sessions(), Tracker.EVERYTHING));
        }
        prefixTable.send(server.sessions());
    }

    private void invalidate(Key key, @Nullable SystemSession writer) {
        for (long id : trackingTable.take(key)) {
            Tracker tracker = trackers.get(id);
            if (tracker != null && tracker.mode() != TrackingMode.BCAST && tracker.wantsChangeBy(writer)) {
                tracker.invalidate(server.sessions(), List.of(key.name()));
            }
        }
    }

    /** Never refuses. It is a guard only in order to see the start of each of a client's commands. */
    private @Nullable String onCommandStart(Guard.Attempt attempt) {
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
