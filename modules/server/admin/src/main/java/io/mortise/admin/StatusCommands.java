package io.mortise.admin;

import static io.mortise.api.command.Family.SERVER;
import static io.mortise.api.command.Flag.FAST;
import static io.mortise.api.command.Flag.LOADING;
import static io.mortise.api.command.Flag.STALE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.mortise.api.Report;
import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import io.mortise.spi.SystemServer;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** {@code INFO} and {@code TIME}. */
final class StatusCommands {

    private static final int RUN_ID_BYTES = 20;

    final Setting<String> zone = Setting.of("availability-zone", Format.of(StatusCommands::parseZone, text -> text), "")
            .summary(
                    "The zone that the server runs in. Cluster nodes and sentinels spread their voters over the zones.");

    private final long startedAtNanos = System.nanoTime();
    private final String runId = newRunId();

    List<Command> commands() {
        return List.of(info, TIME);
    }

    private final Command info = SERVER.command("INFO", "[section...]")
            .summary("Returns facts and statistics about the server, by section.")
            .arity(-1)
            .flags(LOADING, STALE)
            .categories("dangerous")
            .scope(Scope.CONCURRENT)
            .tips(Tip.NONDETERMINISTIC, Tip.ALL_SHARDS, Tip.SPECIAL_RESPONSE)
            .handler(this::info);

    private void info(Call call) {
        InfoReport report = new InfoReport(IntStream.range(1, call.count())
                .mapToObj(position -> call.bytes(position).toString())
                .toList());
        SystemServer server = SystemServer.of(call);
        if (!server.holdsData()) {
            report.omitDataSections();
        }
        addIdentity(call, report);
        addDefaults(report);
        server.report(report);
        call.reply().verbatim(Bytes.of(report.text()));
    }

    /** The name is shown on a line of {@code INFO}. */
    private static String parseZone(String text) {
        if (text.chars().anyMatch(Character::isISOControl)) {
            throw new SettingException("a zone's name may hold no control characters");
        }
        return text;
    }

    void addUptime(Report report) {
        Duration uptime = Duration.ofNanos(System.nanoTime() - startedAtNanos);
        report.add("server", "uptime_in_seconds", uptime.toSeconds());
        report.add("server", "uptime_in_days", uptime.toDays());
    }

    private void addIdentity(Call call, Report report) {
        SystemServer server = SystemServer.of(call);
        report.add("server", "redis_version", Server.REDIS_VERSION);
        report.add("server", "mortise_version", server.version());
        report.add("server", "run_id", runId);
        report.add("server", "server_time_usec", MILLISECONDS.toMicros(call.now()));
        report.add("server", "config_file", Objects.toString(server.settings().file(), ""));
        report.add("server", "availability_zone", zone.get());
    }

    /** Defaults for fields that clients rely on, in case the bundle that reports them is not installed. */
    private static void addDefaults(Report report) {
        report.add("server", "redis_mode", "standalone");
        report.add("memory", "maxmemory_policy", "noeviction");
        report.add("persistence", "loading", 0);
        report.add("replication", "role", "master");
        report.add("replication", "connected_slaves", 0);
        report.add("cluster", "cluster_enabled", 0);
    }

    private static String newRunId() {
        byte[] id = new byte[RUN_ID_BYTES];
        new SecureRandom().nextBytes(id);
        return HexFormat.of().formatHex(id);
    }

    private static final Command TIME = SERVER.command("TIME", "")
            .summary("Returns the server's clock in Unix seconds and microseconds.")
            .arity(1)
            .flags(LOADING, STALE, FAST)
            .tips(Tip.NONDETERMINISTIC)
            .handler(StatusCommands::time);

    /** This is the clock by which keys expire, so it stands still within a transaction. */
    private static void time(Call call) {
        long micros = call.nowMicros();
        call.reply().bulks(List.of(Bytes.of(micros / 1_000_000), Bytes.of(micros % 1_000_000)));
    }
}
