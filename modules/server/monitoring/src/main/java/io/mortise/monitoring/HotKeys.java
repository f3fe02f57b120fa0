package io.mortise.monitoring;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Report;
import io.mortise.api.Subscription;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Tip;
import io.mortise.spi.SystemServer;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** {@code HOTKEYS}: finds the keys that take the most time or traffic. It observes commands only while it tracks. */
final class HotKeys {

    private final Scheduler scheduler;
    private @Nullable HotKeyTracking tracking;
    private @Nullable Subscription observation;
    private @Nullable Future<?> deadline;

    HotKeys(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    List<Command> commands() {
        return List.of(
                declare(
                                "START",
                                "METRICS count:integer [CPU] [NET] [COUNT k:integer] [DURATION seconds:integer] [SAMPLE ratio:integer] [SLOTS count:integer slot:integer...]")
                        .summary("Begins to track which keys take the most time or traffic.")
                        .arity(-2)
                        .handler(this::start),
                declare("STOP", "")
                        .summary("Ends the tracking, and keeps its results.")
                        .arity(2)
                        .handler(call -> {
                            if (stop()) {
                                call.reply().ok();
                            } else {
                                call.reply().nil();
                            }
                        }),
                declare("GET", "")
                        .summary("Returns the hottest keys so far.")
                        .arity(2)
                        .tips(Tip.NONDETERMINISTIC, Tip.SPECIAL_REQUEST, Tip.SPECIAL_RESPONSE)
                        .handler(this::get),
                declare("RESET", "")
                        .summary("Drops the results of a tracking that has ended.")
                        .arity(2)
                        .handler(this::reset));
    }

    private static Command.Builder declare(String name, String syntax) {
        return Family.SERVER
                .command("HOTKEYS " + name, syntax)
                .flags(Flag.ADMIN, Flag.NO_SCRIPT)
                .tips(Tip.SPECIAL_REQUEST);
    }

    synchronized void report(Report report) {
        if (tracking != null) {
            report.add("hotkeys", "hotkeys-tracking-active", observation != null ? 1 : 0);
        }
    }

    /** Returns whether it was tracking. */
    synchronized boolean stop() {
        if (observation == null) {
            return false;
        }
        observation.close();
        observation = null;
        Optional.ofNullable(deadline).ifPresent(timer -> timer.cancel(false));
        requireNonNull(tracking).stop(System.currentTimeMillis());
        return true;
    }

    private synchronized void start(Call call) {
        if (observation != null) {
            throw new CommandException("ERR hotkey tracking session already in progress");
        }
        HotKeyOptions options = HotKeyOptions.parse(call);
        HotKeyTracking started = new HotKeyTracking(options, call.now());
        tracking = started;
        observation = SystemServer.of(call).observe(started);
        deadline = options.seconds() == 0
                ? null
                : scheduler.after(TimeUnit.SECONDS.toMillis(options.seconds()), () -> stopIfCurrent(started));
        call.reply().ok();
    }

    private synchronized void stopIfCurrent(HotKeyTracking timed) {
        if (timed.equals(tracking)) {
            stop();
        }
    }

    private synchronized void get(Call call) {
        if (tracking == null) {
            call.reply().nil();
        } else {
            call.reply().array(1);
            tracking.write(call.reply(), call.now());
        }
    }

    private synchronized void reset(Call call) {
        if (observation != null) {
            throw new CommandException("ERR hotkey tracking session in progress, stop tracking first");
        }
        tracking = null;
        call.reply().ok();
    }
}
