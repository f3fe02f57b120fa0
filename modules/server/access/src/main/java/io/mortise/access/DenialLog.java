package io.mortise.access;

import io.mortise.access.Denial.Reason;
import io.mortise.api.Report;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Reply;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/** Counts denials, and keeps the latest ones for {@code ACL LOG}, newest first. */
final class DenialLog {

    /** A denial is merged into an equal entry that is among this many newest entries and no older than this. */
    private static final int GROUPING_DEPTH = 10;

    private static final long GROUPING_MILLIS = 60_000;

    /** How many bytes of a key, channel or user name are kept. Unauthenticated clients can send long names. */
    private static final int MAX_TEXT_LENGTH = 4096;

    private final LongSupplier maxLength;
    private final Deque<Entry> entries = new ArrayDeque<>();
    private final Map<Reason, Long> counts = new EnumMap<>(Reason.class);
    private long nextId;

    DenialLog(LongSupplier maxLength) {
        this.maxLength = maxLength;
    }

    synchronized void add(Event event, String client, long now) {
        counts.merge(event.reason, 1L, Long::sum);
        Entry earlier = entries.stream()
                .limit(GROUPING_DEPTH)
                .filter(entry -> entry.event.equals(event) && Math.abs(now - entry.updatedAt) <= GROUPING_MILLIS)
                .findFirst()
                .orElse(null);
        if (earlier != null) {
            entries.remove(earlier);
            entries.addFirst(new Entry(earlier.id, event, client, earlier.count + 1, earlier.createdAt, now));
        } else if (maxLength.getAsLong() > 0) {
            entries.addFirst(new Entry(nextId++, event, client, 1, now, now));
        }
        while (entries.size() > maxLength.getAsLong()) {
            entries.removeLast();
        }
    }

    synchronized List<Entry> newest(long count) {
        return entries.stream().limit(Math.max(count, 0)).toList();
    }

    synchronized void clear() {
        entries.clear();
    }

    synchronized void report(Report report) {
        for (Reason reason : Reason.values()) {
            report.add("stats", reason.counter, counts.getOrDefault(reason, 0L));
        }
    }

    synchronized void resetCounts() {
        counts.clear();
    }

    /** What was refused to whom. */
    record Event(Reason reason, Origin context, Bytes object, Bytes user) {

        Event {
            object = truncated(object);
            user = truncated(user);
        }

        private static Bytes truncated(Bytes text) {
            return text.slice(0, Math.min(text.length(), MAX_TEXT_LENGTH)).copy();
        }
    }

    /** Where a refused command came from. */
    enum Origin {
        TOPLEVEL,
        MULTI,
        LUA,
        MODULE
    }

    /** Equal events that happened close together, with the client of the latest event. */
    record Entry(long id, Event event, String client, long count, long createdAt, long updatedAt) {

        void write(Reply reply, long now) {
            reply.map(10);
            reply.bulk("count");
            reply.integer(count);
            reply.bulk("reason");
            reply.bulk(event.reason.text);
            reply.bulk("context");
            reply.bulk(Latin1.lowerCase(event.context.name()));
            reply.bulk("object");
            reply.bulk(event.object);
            reply.bulk("username");
            reply.bulk(event.user);
            reply.bulk("age-seconds");
            reply.decimal(Math.max(0, now - updatedAt) / 1000.0);
            reply.bulk("client-info");
            reply.bulk(client);
            reply.bulk("entry-id");
            reply.integer(id);
            reply.bulk("timestamp-created");
            reply.integer(createdAt);
            reply.bulk("timestamp-last-updated");
            reply.integer(updatedAt);
        }
    }
}
