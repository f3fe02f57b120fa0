package io.mortise.monitoring;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.spi.SystemCall;
import io.mortise.spi.command.CommandObserver;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Counts every command, and times those worth timing.
 *
 * <p>Reading the clock twice costs a fifth of a {@code GET}. So a command that is declared fast is timed only now and
 * then once it has run often, unless the slow log has been set to catch fast commands. Its total time is then an
 * estimate; its number of calls is always exact.
 *
 * <p>An untimed command that turns out slow is still caught, because the {@link Ticker} moves while it runs. Its time
 * is then counted from this thread's last reading of the clock, which was a few quick commands earlier at most.
 */
final class Observer implements CommandObserver {

    private static final long UNTIMED = Long.MIN_VALUE;
    private static final int RECENT_TALLIES = 512;
    /** A call that takes this long is not used to estimate the time of untimed calls. */
    private static final long OUTLIER_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    private final CommandStatistics statistics;
    private final ErrorStatistics errors;
    private final CommandLogs slowLog;
    private final LatencySpikes spikes;
    private final MonitorClients monitors;
    private final Ticker ticker;

    /** This thread's last reading of the clock, and the ticker's count at that moment. */
    private long lastNanos = System.nanoTime();

    private long lastTicks;

    /** What the thresholds asked for at that moment. A command that changes them is timed, so this is soon up to date. */
    private boolean timesEveryCall;

    /** The tallies that were last used, by the hash of their names. This saves most look-ups. */
    private final @Nullable Tally[] recent = new Tally[RECENT_TALLIES];

    /** The last error that a script's command got. If the script ends with it, that is not a second error. */
    private @Nullable Bytes nestedError;

    Observer(
            CommandStatistics statistics,
            ErrorStatistics errors,
            CommandLogs slowLog,
            LatencySpikes spikes,
            MonitorClients monitors,
            Ticker ticker) {
        this.ticker = ticker;
        this.statistics = statistics;
        this.errors = errors;
        this.slowLog = slowLog;
        this.spikes = spikes;
        this.monitors = monitors;
    }

    @Override
    public CommandObserver forThread() {
        return new Observer(statistics, errors, slowLog, spikes, monitors, ticker);
    }

    @Override
    public void batchStarting() {
        readClock();
    }

    @Override
    public long starting(SystemCall call, boolean again) {
        if (monitors.hasMonitors() && !again && !runsTransaction(call)) {
            monitors.show(call);
        }
        boolean timed = !isQuick(call)
                || timesEveryCall
                || ticker.ticks() != lastTicks
                || tallyOf(call).isSampleDue();
        return timed ? readClock() : UNTIMED;
    }

    @Override
    public void finished(SystemCall call, long started, @Nullable Bytes error) {
        Tally tally = tallyOf(call);
        if (started == UNTIMED && ticker.ticks() == lastTicks) {
            tally.count();
        } else {
            countTimed(call, tally, started);
        }
        if (error != null || nestedError != null) {
            countOutcome(call, tally, error);
        }
        if (monitors.hasMonitors() && runsTransaction(call)) {
            monitors.show(call);
        }
    }

    @Override
    public void interrupted(Command command, @Nullable Bytes error) {
        Tally tally = statistics.of(command);
        tally.count();
        countFailure(tally, error);
    }

    @Override
    public void refused(@Nullable Command command, Bytes error) {
        if (command != null) {
            statistics.of(command).rejected++;
        }
        errors.count(error);
    }

    @Override
    public void refusedWithin(@Nullable Command command, Bytes error) {
        refused(command, error);
        nestedError = error.copy();
    }

    private void countTimed(Call call, Tally tally, long started) {
        long from = started == UNTIMED ? lastNanos : started;
        long nanos = readClock() - from;
        if (nanos >= OUTLIER_NANOS) {
            tally.countOutlier(nanos, statistics.tracksLatency.get());
        } else if (started == UNTIMED) {
            tally.count();
        } else {
            tally.countSample(nanos, statistics.tracksLatency.get());
        }
        slowLog.recordIfSlow(call, nanos);
        spikes.recordIfSlow(call, nanos);
    }

    private long readClock() {
        ticker.keepAwake();
        timesEveryCall = slowLog.needsEveryCallTimed() || spikes.needsEveryCallTimed();
        lastTicks = ticker.ticks();
        lastNanos = System.nanoTime();
        return lastNanos;
    }

    @SuppressWarnings("ReferenceEquality") // A miss only costs the look-up.
    private Tally tallyOf(Call call) {
        String name = call.command().name();
        int index = name.hashCode() & (RECENT_TALLIES - 1);
        Tally tally = recent[index];
        if (tally == null || tally.name != name) {
            tally = statistics.of(call.command());
            tally.name = name;
            recent[index] = tally;
        }
        return tally;
    }

    private void countOutcome(Call call, Tally tally, @Nullable Bytes error) {
        if (call.isCaptured()) {
            countFailure(tally, error);
            nestedError = error != null ? error.copy() : nestedError;
            return;
        }
        if (error != null && nestedError != null && error.startsWith(nestedError)) {
            tally.failed++;
        } else {
            countFailure(tally, error);
        }
        nestedError = null;
    }

    private void countFailure(Tally tally, @Nullable Bytes error) {
        if (error != null) {
            tally.failed++;
            errors.count(error);
        }
    }

    private static boolean isQuick(Call call) {
        return call.command().has(Flag.FAST) || call.command().has(Flag.BRIEF);
    }

    /** Monitors see the command that ends a transaction after the transaction's commands. */
    private static boolean runsTransaction(Call call) {
        return call.command().scope(call) == Scope.TRANSACTION;
    }
}
