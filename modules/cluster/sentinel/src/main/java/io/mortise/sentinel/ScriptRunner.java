package io.mortise.sentinel;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the operator's scripts, by Redis's rules: one that exits with 1, is killed, or runs for a minute is tried again
 * after a delay that doubles, ten times in all. The arguments reach it as they are, with no shell between.
 */
final class ScriptRunner {

    private static final int MAX_QUEUED = 256;
    private static final int MAX_RUNNING = 16;
    private static final int MAX_ATTEMPTS = 10;
    private static final int TRY_AGAIN = 1;

    /** Java gives the status of a process that a signal ended as this plus the signal. */
    private static final int SIGNALLED = 128;

    static final class Job {
        final List<String> command;
        int attempts;

        /** When it started, or else when it is due. */
        long time = Clock.now();

        @Nullable
        Process process;

        Job(List<String> command) {
            this.command = command;
        }
    }

    private final List<Job> jobs = new ArrayList<>();
    private final long longestRun;
    private final long firstDelay;

    ScriptRunner() {
        this(60_000, 30_000);
    }

    ScriptRunner(long longestRun, long firstDelay) {
        this.longestRun = longestRun;
        this.firstDelay = firstDelay;
    }

    List<Job> jobs() {
        return List.copyOf(jobs);
    }

    long running() {
        return jobs.stream().filter(job -> job.process != null).count();
    }

    /** Queues a script, unless its path is empty. If too many wait, the oldest is dropped. */
    void run(String path, List<String> arguments) {
        if (path.isEmpty()) {
            return;
        }
        jobs.add(new Job(Stream.concat(Stream.of(Path.of(path).toAbsolutePath().toString()), arguments.stream())
                .toList()));
        if (jobs.size() > MAX_QUEUED) {
            jobs.stream().filter(job -> job.process == null).findFirst().ifPresent(jobs::remove);
        }
    }

    /** Starts and reaps scripts, and tells of failures by an event's type and text. */
    void advance(BiConsumer<String, String> events) {
        for (Job job : jobs()) {
            Process process = job.process;
            if (process == null) {
                startIfDue(job, events);
            } else if (!process.isAlive()) {
                reap(job, process.exitValue(), events);
            } else if (Clock.since(job.time) > longestRun) {
                events.accept("-script-timeout", job.command.get(0) + " " + process.pid());
                job.time = Clock.now();
                process.destroyForcibly();
            }
        }
    }

    private void startIfDue(Job job, BiConsumer<String, String> events) {
        if (Clock.since(job.time) < 0 || running() >= MAX_RUNNING) {
            return;
        }
        try {
            job.attempts++;
            job.time = Clock.now();
            job.process = new ProcessBuilder(job.command)
                    .redirectErrorStream(true)
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .start();
            job.process.getOutputStream().close();
        } catch (IOException e) {
            events.accept("-script-error", job.command.get(0) + " " + e.getMessage());
            jobs.remove(job);
        }
    }

    private void reap(Job job, int status, BiConsumer<String, String> events) {
        job.process = null;
        int signal = Math.max(0, status - SIGNALLED);
        if ((status == TRY_AGAIN || signal > 0) && job.attempts < MAX_ATTEMPTS) {
            job.time = Clock.now() + (firstDelay << (job.attempts - 1));
            return;
        }
        jobs.remove(job);
        if (status != 0) {
            events.accept("-script-error", job.command.get(0) + " " + signal + " " + (signal > 0 ? 0 : status));
        }
    }
}
