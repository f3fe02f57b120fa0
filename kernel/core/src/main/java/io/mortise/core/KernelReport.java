package io.mortise.core;

import io.mortise.api.Report;
import io.mortise.api.session.Session;
import io.mortise.api.session.Sessions;
import io.mortise.core.keyspace.Database;
import io.mortise.core.keyspace.Databases;
import io.mortise.core.keyspace.Rate;
import io.mortise.core.keyspace.Statistics.Counter;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.ToLongFunction;

/** The fields of {@code INFO} that only the kernel knows. */
final class KernelReport {

    private KernelReport() {}

    static void add(Report report, Databases databases, Sessions sessions) {
        if (report.wants("clients")) {
            addClients(report, databases, sessions.all());
        }
        if (report.wants("memory")) {
            report.add("memory", "used_memory", databases.budget().bytesUsed());
            report.add(
                    "memory",
                    "lazyfree_pending_objects",
                    sum(databases, database -> database.contents().unreclaimed()));
        }
        for (Counter counter : Counter.values()) {
            report.add(
                    counter == Counter.LAZYFREED_OBJECTS ? "memory" : "stats",
                    counter.name().toLowerCase(Locale.ROOT),
                    databases.statistics().total(counter));
        }
        report.add("stats", "instantaneous_input_kbps", kilobytes(databases.statistics().inputRate));
        report.add("stats", "instantaneous_output_kbps", kilobytes(databases.statistics().outputRate));
        if (report.wants("keyspace")) {
            databases
                    .all()
                    .forEach(database ->
                            addKeys(report, database, databases.clock().millis()));
        }
    }

    private static void addClients(Report report, Databases databases, List<Session> sessions) {
        long watching = sessions.stream()
                .filter(session -> session.transaction().watchCount() > 0)
                .count();
        long replicas = sessions.stream()
                .filter(session ->
                        session.attributes().getOrDefault("flags", "").contains("S"))
                .count();
        report.add("clients", "connected_clients", sessions.size() - replicas);
        report.add(
                "clients",
                "blocked_clients",
                sessions.stream().filter(Session::isBlocked).count());
        report.add(
                "clients",
                "client_recent_max_input_buffer",
                sessions.stream().mapToLong(Session::pendingInput).max().orElse(0));
        report.add(
                "clients",
                "client_recent_max_output_buffer",
                sessions.stream().mapToLong(Session::pendingOutput).max().orElse(0));
        report.add("clients", "watching_clients", watching);
        report.add(
                "clients",
                "total_watched_keys",
                sum(databases, database -> database.watches().keyCount()));
        report.add(
                "clients",
                "total_blocking_keys",
                sum(databases, database -> database.waiting().keyCount()));
        report.add(
                "clients",
                "total_blocking_keys_on_nokey",
                sum(databases, database -> database.waiting().lossKeyCount()));
    }

    private static void addKeys(Report report, Database database, long now) {
        long keys = database.contents().size();
        if (keys > 0) {
            long expiring = database.contents().expiringSize();
            long life = database.contents().estimateTimeToLive(now, ThreadLocalRandom.current());
            report.add(
                    "keyspace", "db" + database.index(), "keys=" + keys + ",expires=" + expiring + ",avg_ttl=" + life);
        }
    }

    private static String kilobytes(Rate rate) {
        return String.format(Locale.ROOT, "%.2f", rate.perSecond() / 1024);
    }

    private static long sum(Databases databases, ToLongFunction<Database> measure) {
        return databases.all().stream().mapToLong(measure).sum();
    }
}
