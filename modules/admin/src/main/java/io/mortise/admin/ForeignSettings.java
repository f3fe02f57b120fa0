package io.mortise.admin;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The directives of {@code redis.conf} that Mortise has no use for, or cannot honour. */
final class ForeignSettings {

    /** They tune Redis's C code, allocator or process, or a feature that is not there to be switched on. */
    private static final String WITHOUT_EFFECT = """
            active-defrag-cycle-max active-defrag-cycle-min active-defrag-ignore-bytes active-defrag-max-scan-fields
            active-defrag-threshold-lower active-defrag-threshold-upper active-expire-effort activedefrag
            activerehashing always-show-logo aof-rewrite-cpulist aof-rewrite-incremental-fsync aof-timestamp-enabled
            aof_rewrite_cpulist bgsave-cpulist bgsave_cpulist bio-cpulist bio_cpulist crash-log-enabled
            crash-memcheck-enabled disable-thp dynamic-hz hz ignore-warnings io-threads-do-reads jemalloc-bg-thread
            lazyfree-lazy-eviction lazyfree-lazy-expire lazyfree-lazy-server-del lazyfree-lazy-user-del
            lazyfree-lazy-user-flush list-compress-depth list-max-ziplist-entries list-max-ziplist-value locale-collate
            lua-replicate-commands max-new-connections-per-cycle max-new-tls-connections-per-cycle
            maxmemory-eviction-tenacity oom-score-adj oom-score-adj-values proc-title-template
            propagation-error-behavior rdb-del-sync-files rdb-save-incremental-fsync repl-disable-tcp-nodelay
            repl-diskless-load repl-diskless-sync repl-diskless-sync-delay repl-diskless-sync-max-replicas
            replica-ignore-disk-write-errors replica-ignore-maxmemory replica-lazy-flush sanitize-dump-payload
            server-cpulist server_cpulist set-proc-title slave-ignore-maxmemory slave-lazy-flush
            syslog-enabled syslog-facility syslog-ident tls-dh-params-file
            """;

    private ForeignSettings() {}

    static List<Setting<?>> all() {
        return Stream.concat(
                        Format.words().parse(WITHOUT_EFFECT).stream().map(ForeignSettings::withoutEffect),
                        Stream.of(
                                refused("gopher-enabled", "no", "Gopher server"),
                                refused(
                                        "hide-user-data-from-log",
                                        "no",
                                        "way to keep keys and values out of every logged error"),
                                refused("loadmodule", "", "way to load Redis's modules"),
                                refused("socket-mark-id", "0", "way to mark its sockets for a firewall")))
                .<Setting<?>>map(setting -> setting)
                .toList();
    }

    private static Setting<String> withoutEffect(String name) {
        return Setting.of(name, new Format<String>(text -> text, text -> text, Format.Shape.WORDS), "")
                .summary("Accepted for the sake of `redis.conf`; it has no effect.")
                .withoutEffect();
    }

    /** Ignoring one of these would leave the server more open, or the data less safe, than its operator believes. */
    private static Setting<String> refused(String name, String off, String feature) {
        Function<String, String> parser = text -> {
            if (!text.equalsIgnoreCase(off)) {
                throw new SettingException("Mortise has no " + feature);
            }
            return text;
        };
        return Setting.of(name, new Format<String>(parser, text -> text, Format.Shape.WORDS), off)
                .summary("Refused unless it is off: Mortise has no " + feature + ".")
                .secret();
    }
}
