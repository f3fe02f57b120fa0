package io.mortise.persistence;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import io.mortise.persistence.aof.Manifest;
import java.io.IOException;
import java.util.List;

/** The bundle's settings. Names of files are fixed, so that no client can choose where the server writes. */
final class PersistenceSettings {
    private static final Format<String> PLAIN_NAME = Format.of(PersistenceSettings::plainName, name -> name);
    private static final Format<String> NAME_OR_NONE =
            Format.of(name -> name.isEmpty() ? name : plainName(name), name -> name);

    static final String DEFAULT_SAVE = "3600 1 300 100 60 10000";

    final Setting<List<SaveRule>> save = Setting.of("save", SaveRule.FORMAT, DEFAULT_SAVE)
            .summary("Pairs of seconds and changes; a dump is saved when both of any pair have been reached.");
    final Setting<String> rdbFileName = Setting.of("dbfilename", NAME_OR_NONE, "dump.rdb")
            .summary("The name of the RDB file. If it is empty, none is loaded or saved, and `save` must be empty too.")
            .protect()
            .fixed();
    final Setting<Boolean> stopWrites = yes("stop-writes-on-bgsave-error")
            .summary("Whether writes are refused while there are save rules and background saves fail.");
    final Setting<Boolean> compression = yes("rdbcompression").summary("Whether strings in RDB files are compressed.");
    final Setting<Boolean> checksum = yes("rdbchecksum")
            .summary("Whether the checksums of RDB files are written and checked.")
            .fixed();
    final Setting<Boolean> appendOnly =
            yes("appendonly").summary("Whether every write is appended to a file before it is acknowledged.");
    final Setting<SyncPolicy> syncPolicy = Setting.of("appendfsync", Format.choice(SyncPolicy.class), "everysec")
            .summary("When the append-only file is synced to the disk.");
    final Setting<Boolean> noSyncOnRewrite = Setting.of("no-appendfsync-on-rewrite", Format.yesOrNo(), "no")
            .summary("Whether appendfsync counts as 'no' while a save or rewrite runs in the background.");
    final Setting<String> appendName = Setting.of("appendfilename", PLAIN_NAME, "appendonly.aof")
            .summary("What the names of the append-only files start with.")
            .fixed();
    final Setting<String> appendFolder = Setting.of("appenddirname", PLAIN_NAME, "appendonlydir")
            .summary("The name of the folder of the append-only files.")
            .fixed();
    final Setting<Long> rewriteGrowth = Setting.of(
                    "auto-aof-rewrite-percentage", Format.integer(0, Integer.MAX_VALUE), "100")
            .summary("The growth since the last rewrite at which the append-only file is rewritten; 0 for never.");
    final Setting<Long> rewriteSize = Setting.of("auto-aof-rewrite-min-size", Format.memory(0, Long.MAX_VALUE), "64mb")
            .summary("The size up to which the append-only file is not rewritten for its growth.");
    final Setting<Long> checkpointSize = Setting.of("checkpoint-size", Format.memory(0, Long.MAX_VALUE), "8mb")
            .summary(
                    "How much is appended before an engine with checkpoints makes the next one. A start after a crash replays about this much at most. Each changed key counts as at least 160 bytes.");
    final Setting<Boolean> timestamps = Setting.of("aof-timestamp-enabled", Format.yesOrNo(), "no")
            .summary(
                    "Whether the append-only file records the time of its writes, and is kept aside at a FLUSHALL or FLUSHDB.");
    final Setting<String> backupFolder = Setting.of("backup-dir", Format.text(), "backups")
            .summary("The folder in which BACKUP creates its backups. A relative path starts at `dir`.")
            .protect();
    final Setting<Boolean> loadTruncated = yes("aof-load-truncated")
            .summary("Whether an append-only file that ends within a command or transaction is loaded up to there.");
    final Setting<Boolean> rdbBase = yes("aof-use-rdb-preamble")
            .summary("Whether a rewrite writes its base as an RDB, rather than as commands.");

    List<Setting<?>> all() {
        return List.of(
                save,
                rdbFileName,
                stopWrites,
                compression,
                checksum,
                appendOnly,
                syncPolicy,
                noSyncOnRewrite,
                appendName,
                appendFolder,
                rewriteGrowth,
                rewriteSize,
                checkpointSize,
                timestamps,
                backupFolder,
                loadTruncated,
                rdbBase);
    }

    /** Whether the AOF is on or there are save rules. */
    boolean isEnabled() {
        return appendOnly.get() || hasSaveRules();
    }

    /** Throws if {@code dbfilename} is empty, so that no RDB file can be saved. */
    void requireRdbFileName() throws IOException {
        if (rdbFileName.get().isEmpty()) {
            throw new IOException(
                    "'dbfilename' is empty, so no RDB file can be saved. Name a file, or switch saving off with: save \"\"");
        }
    }

    boolean hasSaveRules() {
        return !save.get().isEmpty();
    }

    /** A sentence for the log that says what a crash would lose. */
    String durabilityNotice() {
        if (!appendOnly.get()) {
            return hasSaveRules()
                    ? "A crash loses every write since the last dump (appendonly no, save " + save.text() + ")"
                    : "A crash or a stop loses every write since the last SAVE (appendonly no, no save rules)";
        }
        String loss = switch (syncPolicy.get()) {
            case ALWAYS -> "none either (appendfsync always)";
            case EVERYSEC -> "about the last second's (appendfsync everysec)";
            case NO -> "all that the operating system has not synced (appendfsync no)";
        };
        return "A crash of the process loses no acknowledged write; a crash of the machine loses " + loss
                + (noSyncOnRewrite.get() ? ", but nothing is synced during a save or rewrite" : "");
    }

    private static Setting<Boolean> yes(String name) {
        return Setting.of(name, Format.yesOrNo(), "yes");
    }

    private static String plainName(String name) {
        if (!Manifest.isPlainName(name)) {
            throw new SettingException("it can't be a path, just a name");
        }
        return name;
    }
}
