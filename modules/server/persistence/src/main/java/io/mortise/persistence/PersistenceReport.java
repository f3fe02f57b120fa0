package io.mortise.persistence;

import io.mortise.api.Report;
import java.util.function.BiConsumer;

/** The section {@code persistence} of {@code INFO}. */
final class PersistenceReport {
    private PersistenceReport() {}

    static void add(Report report, SaveScheduler scheduler) {
        BiConsumer<String, Object> fields = (name, value) -> report.add("persistence", name, value);
        scheduler.progress.report(fields);
        addRdb(fields, scheduler);
        addAppendOnly(fields, scheduler);
        AppendLog log = scheduler.appendOnly.log();
        report.add("memory", "mem_aof_buffer", log == null ? 0 : log.unwrittenBytes());
    }

    private static void addRdb(BiConsumer<String, Object> fields, SaveScheduler scheduler) {
        JobHistory history = scheduler.rdbSaver.history();
        boolean running = scheduler.context.jobs().isRunning(scheduler.rdbSaver);
        fields.accept("rdb_changes_since_last_save", scheduler.rdbSaver.unsavedChanges());
        fields.accept("rdb_bgsave_in_progress", running ? 1 : 0);
        fields.accept("rdb_last_save_time", scheduler.rdbSaver.lastSave());
        fields.accept("rdb_last_bgsave_status", status(history.failures() > 0));
        fields.accept("rdb_last_bgsave_time_sec", history.lastSeconds());
        fields.accept("rdb_current_bgsave_time_sec", running ? history.secondsSinceBegin() : -1);
        fields.accept("rdb_saves", history.count());
    }

    private static void addAppendOnly(BiConsumer<String, Object> fields, SaveScheduler scheduler) {
        AppendOnlyFile file = scheduler.appendOnly;
        JobHistory history = file.history();
        JobRunner jobs = scheduler.context.jobs();
        AppendLog log = file.log();
        boolean enabled = scheduler.context.settings().appendOnly.get();
        boolean running = jobs.isRunning(file);
        boolean scheduled = scheduler.isScheduled(file);
        // Scripts that switch it on wait for this field to return to 0, so it is 1 from the start.
        boolean firstRewriteImminent = scheduled && file.needsFirstRewrite() && jobs.isIdle();
        fields.accept("aof_enabled", enabled ? 1 : 0);
        fields.accept("aof_rewrite_in_progress", running || firstRewriteImminent ? 1 : 0);
        fields.accept("aof_rewrite_scheduled", scheduled || (file.needsFirstRewrite() && !running) ? 1 : 0);
        fields.accept("aof_last_rewrite_time_sec", history.lastSeconds());
        fields.accept("aof_current_rewrite_time_sec", running ? history.secondsSinceBegin() : -1);
        fields.accept("aof_last_bgrewrite_status", status(history.failures() > 0));
        fields.accept("aof_rewrites", history.count());
        fields.accept("aof_rewrites_consecutive_failures", history.failures());
        fields.accept("aof_last_write_status", status(log != null && log.isStalled()));
        if (enabled) {
            fields.accept("aof_current_size", file.size());
            fields.accept("aof_base_size", file.sizeAfterRewrite());
            fields.accept("aof_pending_rewrite", scheduled ? 1 : 0);
            fields.accept("aof_buffer_length", log == null ? 0 : log.unwrittenBytes());
        }
    }

    private static String status(boolean failed) {
        return failed ? "err" : "ok";
    }
}
