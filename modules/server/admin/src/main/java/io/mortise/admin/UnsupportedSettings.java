package io.mortise.admin;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The directives of {@code redis.conf} and {@code valkey.conf} that Mortise has no use for, or cannot honour. */
final class UnsupportedSettings {

    /**
     * These directives tune the C code, allocator or process of Redis or Valkey, or a feature that Mortise lacks. Each
     * has the default of Redis 7.4, or else of the server that has it. A bar separates a name from its alias.
     */
    private static final String WITHOUT_EFFECT = """
            active-defrag-cycle-max 25
            active-defrag-cycle-min 1
            active-defrag-cycle-us 500
            active-defrag-ignore-bytes 104857600
            active-defrag-max-scan-fields 1000
            active-defrag-threshold-lower 10
            active-defrag-threshold-upper 100
            active-expire-effort 1
            activedefrag no
            activerehashing yes
            always-show-logo no
            aof-disable-auto-gc no
            aof-load-corrupt-tail-max-size 0
            aof-rewrite-cpulist|aof_rewrite_cpulist
            aof-rewrite-incremental-fsync yes
            array-slice-size 4096
            array-sparse-kmax 10
            array-sparse-kmin 5
            bgsave-cpulist|bgsave_cpulist
            bio-cpulist|bio_cpulist
            cluster-announce-client-ipv4
            cluster-announce-client-ipv6
            cluster-announce-client-port 0
            cluster-announce-client-tls-port 0
            cluster-blacklist-ttl 60
            cluster-compatibility-sample-ratio 0
            cluster-config-save-behavior sync
            cluster-databases 1
            cluster-manual-failover-timeout 5000
            cluster-message-gossip-perc 10
            cluster-ping-interval 0
            cluster-slot-migration-handoff-max-lag-bytes 1048576
            cluster-slot-migration-log-max-len 1000
            cluster-slot-migration-max-archived-tasks 32
            cluster-slot-migration-sync-buffer-drain-timeout 60000
            cluster-slot-migration-write-pause-timeout 10000
            crash-log-enabled yes
            crash-memcheck-enabled yes
            debug-context
            disable-thp yes
            dual-channel-replication-enabled no
            dynamic-hz yes
            enable-debug-assert no
            events-per-io-thread 2
            extended-redis-compatibility no
            hash-seed
            hz 10
            ignore-warnings
            import-mode no
            io-threads-always-active no
            io-threads-do-reads no
            jemalloc-bg-thread yes
            key-load-delay 0
            key-memory-histograms no
            lazyexpire-nested-arbitrary-keys yes
            lazyfree-lazy-eviction no
            lazyfree-lazy-expire no
            lazyfree-lazy-server-del no
            lazyfree-lazy-user-del no
            lazyfree-lazy-user-flush no
            list-compress-depth 0
            list-max-ziplist-entries
            list-max-ziplist-value
            loading-process-events-interval-bytes 2097152
            locale-collate
            log-format legacy
            log-timestamp-format legacy
            lookahead 16
            lua-enable-insecure-api|lua-enable-deprecated-api no
            lua-replicate-commands
            max-new-connections-per-cycle 10
            max-new-tls-connections-per-cycle 1
            maxmemory-eviction-tenacity 10
            min-io-threads-avoid-copy-reply 7
            min-string-size-avoid-copy-reply 16384
            min-string-size-avoid-copy-reply-threaded 65536
            mptcp no
            oom-score-adj no
            oom-score-adj-values 0 200 800
            prefetch-batch-max-size 16
            proc-title-template {title} {listen-addr} {server-mode}
            propagation-error-behavior ignore
            rdb-del-sync-files no
            rdb-key-save-delay 0
            rdb-save-incremental-fsync yes
            rdb-version-check strict
            rdma-bind
            rdma-completion-vector -1
            rdma-port 0
            rdma-rx-size 1048576
            repl-disable-tcp-nodelay no
            repl-diskless-load disabled
            repl-diskless-sync yes
            repl-diskless-sync-delay 5
            repl-diskless-sync-max-replicas 0
            repl-mptcp no
            repl-rdb-channel yes
            replica-full-sync-buffer-limit 0
            replica-ignore-disk-write-errors no
            replica-ignore-maxmemory|slave-ignore-maxmemory yes
            replica-lazy-flush|slave-lazy-flush no
            sanitize-dump-payload no
            server-cpulist|server_cpulist
            set-proc-title yes
            slot-migration-max-failover-repl-bytes 0
            syslog-enabled no
            syslog-facility local0
            syslog-ident redis
            tls-auto-reload-interval 0
            tls-dh-params-file
            use-exit-on-panic no
            vset-force-single-threaded-execution no
            watchdog-period 0
            """;

    private UnsupportedSettings() {}

    static List<Setting<?>> all() {
        return Stream.concat(
                        WITHOUT_EFFECT.lines().map(UnsupportedSettings::withoutEffect),
                        Stream.of(
                                refused("gopher-enabled", "no", "Gopher server"),
                                refused("loadmodule", "", "way to load Redis's modules"),
                                refused("socket-mark-id", "0", "way to mark its sockets for a firewall"),
                                refused("tls-auth-clients-user", "off", "way to log a client in by its certificate")))
                .<Setting<?>>map(setting -> setting)
                .toList();
    }

    private static Setting<String> withoutEffect(String line) {
        String[] namesAndDefault = line.split(" ", 2);
        List<String> names = List.of(namesAndDefault[0].split("\\|"));
        String defaultText = namesAndDefault.length > 1 ? namesAndDefault[1] : "";
        Setting<String> setting = Setting.of(
                        names.get(0), new Format<String>(text -> text, text -> text, Format.Shape.WORDS), defaultText)
                .summary("Accepted for the sake of `redis.conf`; it has no effect.")
                .withoutEffect();
        names.stream().skip(1).forEach(setting::alias);
        return setting;
    }

    /** Ignoring one of these would leave the server less secure, or the data less safe, than its operator believes. */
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
