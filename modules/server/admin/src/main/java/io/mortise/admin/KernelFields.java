package io.mortise.admin;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Report;
import io.mortise.spi.RedisModule;
import io.mortise.spi.SystemServer;
import io.mortise.spi.session.ClientRole;
import io.mortise.spi.session.SystemSession;
import io.mortise.spi.statistics.Counter;
import io.mortise.spi.statistics.ServerStatistics;
import io.mortise.spi.statistics.ServerStatistics.DatabaseStatistics;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** The fields of {@code INFO} that come from the kernel's counters. */
final class KernelFields {

    private KernelFields() {}

    static void addTo(Report report, SystemServer server) {
        ServerStatistics statistics = server.statistics();
        List<DatabaseStatistics> databases = IntStream.range(0, server.databaseCount())
                .mapToObj(statistics::database)
                .toList();
        if (report.wants("clients")) {
            addClients(report, server.sessions().all(), databases);
            report.add(
                    "clients",
                    "maxclients",
                    requireNonNull(server.settings().find("maxclients")).get());
        }
        if (report.wants("memory")) {
            report.add("memory", "used_memory", server.memory().bytesUsed());
            report.add("memory", "lazyfree_pending_objects", sum(databases, DatabaseStatistics::unreclaimedValues));
        }
        for (Counter counter : Counter.values()) {
            report.add(
                    counter == Counter.LAZYFREED_OBJECTS ? "memory" : "stats",
                    counter.name().toLowerCase(Locale.ROOT),
                    statistics.total(counter));
        }
        report.add("stats", "instantaneous_input_kbps", kilobytes(statistics.inputBytesPerSecond()));
        report.add("stats", "instantaneous_output_kbps", kilobytes(statistics.outputBytesPerSecond()));
        for (RedisModule module : server.modules()) {
            report.add(
                    InfoReport.MODULES,
                    module.name(),
                    "name=" + module.name() + ",ver=" + module.version()
                            + ",api=1,filters=0,usedby=[],using=[],options=[]");
        }
        for (int index = 0; index < databases.size() && report.wants("keyspace"); index++) {
            DatabaseStatistics database = databases.get(index);
            if (database.keys() > 0) {
                report.add(
                        "keyspace",
                        "db" + index,
                        "keys=" + database.keys() + ",expires=" + database.expiringKeys() + ",avg_ttl="
                                + statistics.averageTimeToLive(index));
            }
        }
    }

    private static void addClients(Report report, List<SystemSession> sessions, List<DatabaseStatistics> databases) {
        report.add("clients", "connected_clients", count(sessions, session -> session.role() != ClientRole.REPLICA));
        report.add("clients", "blocked_clients", count(sessions, SystemSession::isBlocked));
        report.add("clients", "client_recent_max_input_buffer", max(sessions, SystemSession::pendingInput));
        report.add("clients", "client_recent_max_output_buffer", max(sessions, SystemSession::pendingOutput));
        report.add(
                "clients",
                "watching_clients",
                count(sessions, session -> session.transaction().watchCount() > 0));
        report.add("clients", "total_watched_keys", sum(databases, DatabaseStatistics::watchedKeys));
        report.add("clients", "total_blocking_keys", sum(databases, DatabaseStatistics::blockingKeys));
        report.add("clients", "total_blocking_keys_on_nokey", sum(databases, DatabaseStatistics::blockingKeysOnDelete));
    }

    private static String kilobytes(double bytes) {
        return InfoReport.fixed(bytes / 1024, 2);
    }

    private static long count(List<SystemSession> sessions, Predicate<SystemSession> test) {
        return sessions.stream().filter(test).count();
    }

    private static long max(List<SystemSession> sessions, ToLongFunction<SystemSession> measure) {
        return sessions.stream().mapToLong(measure).max().orElse(0);
    }

    private static long sum(List<DatabaseStatistics> databases, ToLongFunction<DatabaseStatistics> measure) {
        return databases.stream().mapToLong(measure).sum();
    }
}
