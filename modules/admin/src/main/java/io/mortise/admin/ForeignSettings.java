package io.mortise.admin;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The directives of {@code redis.conf} that Mortise has no use for, or cannot honour. */
final class ForeignSettings {

    /** They tune Redis's C code, allocator or process, or a feature that is not there to be switched on. */
    private static final String WITHOUT_EFFECT = """
            active-defrag-cycle-max active-defrag-cycle-min active-defrag-ignore-bytes
            active-defrag-max-scan-fields active-defrag-threshold-lower active-defrag-threshold-upper
            active-expire-effort activedefrag activerehashing always-show-logo aof-rewrite-incremental-fsync
            aof-timestamp-enabled crash-log-enabled crash-memcheck-enabled daemonize disable-thp dynamic-hz hz
            io-threads-do-reads jemalloc-bg-thread lazyfree-lazy-eviction lazyfree-lazy-expire lazyfree-lazy-server-del
            lazyfree-lazy-user-del lazyfree-lazy-user-flush list-compress-depth locale-collate logfile loglevel
            maxmemory-eviction-tenacity replica-ignore-maxmemory
            oom-score-adj oom-score-adj-values pidfile proc-title-template rdb-del-sync-files rdb-save-incremental-fsync
            repl-disable-tcp-nodelay repl-diskless-load repl-diskless-sync
            repl-diskless-sync-delay repl-diskless-sync-max-replicas
            replica-lazy-flush sanitize-dump-payload
            set-proc-title slave-lazy-flush supervised
            syslog-enabled syslog-facility syslog-ident
            """;

    private ForeignSettings() {}

    static List<Setting<?>> all() {
        return Stream.concat(
                        Format.words().parse(WITHOUT_EFFECT).stream().map(ForeignSettings::withoutEffect),
                        Stream.of(refused("loadmodule", "", "", "way to load Redis's modules")))
                .<Setting<?>>map(setting -> setting)
                .toList();
    }

    private static Setting<String> withoutEffect(String name) {
        return Setting.of(name, new Format<String>(text -> text, text -> text, Format.Shape.WORDS), "")
                .summary("Accepted for the sake of `redis.conf`; it has no effect.")
                .withoutEffect();
    }

    /** Ignoring one of these would leave the server more open, or the data less safe, than its operator believes. */
    private static Setting<String> refused(String name, String defaultText, String harmless, String feature) {
        Pattern accepted = Pattern.compile(harmless, Pattern.CASE_INSENSITIVE);
        Function<String, String> parser = text -> {
            if (!accepted.matcher(text).matches()) {
                throw new SettingException("Mortise has no " + feature);
            }
            return text;
        };
        return Setting.of(name, new Format<String>(parser, text -> text, Format.Shape.WORDS), defaultText)
                .summary("Refused unless it is off: Mortise has no " + feature + ".")
                .secret();
    }
}
