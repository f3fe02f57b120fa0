package io.mortise.monitoring;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Tip;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** {@code LATENCY}: the recent latency spikes of each event type. Only the worst spike of a second is kept. */
final class LatencySpikes {

    private static final int MAX_SPIKES = 160;
    private static final int LONGEST_BAR = 50;

    final Setting<Long> threshold = Setting.of("latency-monitor-threshold", Format.integer(0, Long.MAX_VALUE), "0")
            .summary("The milliseconds from which `LATENCY` notes a command; 0 is never.");

    private final Map<String, Series> byEvent = new TreeMap<>();

    /** Whether the threshold is so low that every command has to be timed. */
    boolean needsEveryCallTimed() {
        long millis = threshold.get();
        return millis > 0 && millis < TimeUnit.NANOSECONDS.toMillis(Ticker.ALWAYS_DETECTED_NANOS);
    }

    void recordIfSlow(Call call, long nanos) {
        long millis = TimeUnit.NANOSECONDS.toMillis(nanos);
        long from = threshold.get();
        if (from > 0 && millis >= from) {
            add(call.command().has(Flag.FAST) ? "fast-command" : "command", new Spike(call.now() / 1000, millis));
        }
    }

    List<Command> commands() {
        return List.of(
                command("LATEST", "", "Returns the latest and the worst spike of each kind.", 2)
                        .tips(Tip.NONDETERMINISTIC, Tip.ALL_NODES, Tip.SPECIAL_RESPONSE)
                        .handler(this::latest),
                command("HISTORY", "event", "Returns the spikes of one kind.", 3)
                        .tips(Tip.NONDETERMINISTIC, Tip.ALL_NODES, Tip.SPECIAL_RESPONSE)
                        .handler(this::history),
                command("GRAPH", "event", "Draws the spikes of one kind.", 3)
                        .tips(Tip.NONDETERMINISTIC, Tip.ALL_NODES, Tip.SPECIAL_RESPONSE)
                        .handler(this::graph),
                command("RESET", "[event...]", "Forgets the spikes of some kinds, or of all.", -2)
                        .tips(Tip.ALL_NODES, Tip.SUM)
                        .handler(this::reset),
                command("DOCTOR", "", "Sums the spikes up in words.", 2)
                        .tips(Tip.NONDETERMINISTIC, Tip.ALL_NODES, Tip.SPECIAL_RESPONSE)
                        .handler(this::doctor));
    }

    private static Command.Builder command(String name, String syntax, String summary, int arity) {
        return Family.SERVER
                .command("LATENCY " + name, syntax)
                .summary(summary)
                .arity(arity)
                .flags(Flag.ADMIN, Flag.NO_SCRIPT, Flag.LOADING, Flag.STALE);
    }

    private synchronized void add(String event, Spike spike) {
        byEvent.computeIfAbsent(event, absent -> new Series()).add(spike);
    }

    private synchronized void latest(Call call) {
        Reply reply = call.reply();
        reply.array(byEvent.size());
        byEvent.forEach((event, series) -> {
            reply.array(4);
            reply.bulk(event);
            series.spikes.getLast().write(reply);
            reply.integer(series.worst);
        });
    }

    private synchronized void history(Call call) {
        Deque<Spike> spikes = byEvent.getOrDefault(call.bytes(2).toString(), new Series()).spikes;
        call.reply().array(spikes.size());
        for (Spike spike : spikes) {
            call.reply().array(2);
            spike.write(call.reply());
        }
    }

    private synchronized void graph(Call call) {
        String event = call.bytes(2).toString();
        Series series = byEvent.get(event);
        if (series == null) {
            throw CommandException.quoting("ERR No samples available for event '%s'", call.bytes(2));
        }
        LongSummaryStatistics range =
                series.spikes.stream().mapToLong(Spike::millis).summaryStatistics();
        StringBuilder text = new StringBuilder(String.format(
                Locale.ROOT,
                "%s - high %d ms, low %d ms (all time high %d ms)\n",
                event,
                range.getMax(),
                range.getMin(),
                series.worst));
        for (Spike spike : series.spikes) {
            String bar = "#".repeat((int) Math.max(1, spike.millis * LONGEST_BAR / range.getMax()));
            text.append(String.format(
                    Locale.ROOT, "%7d s ago %7d ms %s\n", call.now() / 1000 - spike.second, spike.millis, bar));
        }
        call.reply().verbatim(Bytes.of(text.toString()));
    }

    private synchronized void reset(Call call) {
        int before = byEvent.size();
        byEvent.keySet()
                .removeIf(event -> call.count() == 2
                        || IntStream.range(2, call.count()).anyMatch(position -> call.is(position, event)));
        call.reply().integer(before - byEvent.size());
    }

    private synchronized void doctor(Call call) {
        StringBuilder text = new StringBuilder();
        byEvent.forEach((event, series) -> text.append(
                "%s: %d spikes kept, the worst of %d ms.\n".formatted(event, series.spikes.size(), series.worst)));
        if (!byEvent.isEmpty()) {
            text.append(
                    "SLOWLOG GET names the commands. A fast command that took long has probably waited for the garbage collector; see jvm_gc_milliseconds in INFO.\n");
        } else if (threshold.get() == 0) {
            text.append("Nothing is noted, because latency-monitor-threshold is 0.\n");
        } else {
            text.append("No command has taken ").append(threshold.get()).append(" ms.\n");
        }
        call.reply().verbatim(Bytes.of(text.toString()));
    }

    private record Spike(long second, long millis) {
        void write(Reply reply) {
            reply.integer(second);
            reply.integer(millis);
        }
    }

    private static final class Series {
        final Deque<Spike> spikes = new ArrayDeque<>();
        long worst;

        void add(Spike spike) {
            worst = Math.max(worst, spike.millis);
            boolean sameSecond = !spikes.isEmpty() && spikes.getLast().second == spike.second;
            spikes.addLast(
                    sameSecond ? new Spike(spike.second, Math.max(spike.millis, spikes.removeLast().millis)) : spike);
            if (spikes.size() > MAX_SPIKES) {
                spikes.removeFirst();
            }
        }
    }
}
