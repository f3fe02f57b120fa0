package io.mortise.monitoring;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Report;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Reply;
import io.mortise.api.command.Scope;
import io.mortise.api.command.Tip;
import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.api.setting.SettingException;
import io.mortise.spi.SystemServer;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramIterationValue;

/** Calls, failures and times by command. Each thread counts for itself, and a report adds the threads' counts up. */
final class CommandStatistics {

    static final long RATE_PERIOD_MILLIS = 500;

    private static final double NANOS_PER_MICRO = 1000;

    final Setting<Boolean> tracksLatency = Setting.of("latency-tracking", Format.yesOrNo(), "yes")
            .summary(
                    "Whether the spread of each command's times is kept, for `INFO latencystats` and `LATENCY HISTOGRAM`.");

    final Setting<List<Double>> percentiles = Setting.of(
                    "latency-tracking-info-percentiles", percentileFormat(), "50 99 99.9")
            .summary("The percentiles that `INFO latencystats` shows.");

    /** Holds only the JDK's classes and can be emptied, so that a thread does not keep this bundle's classes loaded. */
    private final ThreadLocal<Map<String, Tally>> own = ThreadLocal.withInitial(this::newTallies);

    private final List<Map<String, Tally>> all = new CopyOnWriteArrayList<>();
    private long callsAtLastSample;
    private volatile long callsPerSecond;

    /** The calling thread's tally for the command. */
    Tally of(Command command) {
        Map<String, Tally> tallies = own.get();
        Tally tally = tallies.get(command.name());
        return tally != null ? tally : tallies.computeIfAbsent(command.name(), name -> new Tally());
    }

    List<Command> commands() {
        return List.of(
                Family.SERVER
                        .command("CONFIG RESETSTAT", "")
                        .summary("Sets the server's counters back to zero.")
                        .arity(2)
                        .flags(Flag.ADMIN, Flag.NO_SCRIPT, Flag.LOADING, Flag.STALE)
                        .scope(Scope.SERVER)
                        .tips(Tip.ALL_NODES, Tip.ALL_SUCCEEDED)
                        .handler(call -> {
                            SystemServer.of(call).resetStatistics();
                            call.reply().ok();
                        }),
                Family.SERVER
                        .command("LATENCY HISTOGRAM", "[command...]")
                        .summary("Returns how many calls of each command took up to each power of two of microseconds.")
                        .arity(-2)
                        .flags(Flag.ADMIN, Flag.NO_SCRIPT, Flag.LOADING, Flag.STALE)
                        .scope(Scope.SERVER)
                        .tips(Tip.NONDETERMINISTIC, Tip.ALL_NODES, Tip.SPECIAL_RESPONSE)
                        .handler(this::histograms));
    }

    /** Runs on a timer and without locks, which at worst shifts a few calls into the next period. */
    void sampleRate() {
        long calls = all.stream()
                .flatMap(tallies -> tallies.values().stream())
                .mapToLong(tally -> tally.calls)
                .sum();
        callsPerSecond = Math.max(0, calls - callsAtLastSample) * 1000 / RATE_PERIOD_MILLIS;
        callsAtLastSample = calls;
    }

    void report(Report report) {
        report.add("stats", "instantaneous_ops_per_sec", callsPerSecond);
        if (!report.wants("commandstats") && !report.wants("latencystats")) {
            return;
        }
        sums().forEach((name, sum) -> {
            double micros = sum.nanos / NANOS_PER_MICRO;
            report.add(
                    "commandstats",
                    "cmdstat_" + name,
                    String.format(
                            Locale.ROOT,
                            "calls=%d,usec=%.0f,usec_per_call=%.2f,rejected_calls=%d,failed_calls=%d",
                            sum.calls,
                            micros,
                            micros / Math.max(1, sum.calls),
                            sum.rejected,
                            sum.failed));
            Histogram latencies = sum.latencies;
            if (latencies != null && tracksLatency.get() && !percentiles.get().isEmpty()) {
                report.add("latencystats", "latency_percentiles_usec_" + name, percentilesOf(latencies));
            }
        });
    }

    void reset() {
        all.forEach(tallies -> tallies.values().forEach(Tally::reset));
    }

    /** Empties the thread-local maps, so that the bundle's classes can be unloaded. */
    void discard() {
        all.forEach(Map::clear);
    }

    private String percentilesOf(Histogram latencies) {
        return percentiles.get().stream()
                .map(percentile -> String.format(
                        Locale.ROOT,
                        "p%s=%.3f",
                        Doubles.format(percentile),
                        latencies.getValueAtPercentile(percentile) / NANOS_PER_MICRO))
                .collect(Collectors.joining(","));
    }

    /** Naming a container command, such as {@code CONFIG}, selects all its subcommands. */
    private void histograms(Call call) {
        Map<String, Tally> sums = sums();
        sums.values().removeIf(sum -> sum.latencies == null);
        sums.keySet()
                .removeIf(name -> call.count() > 2
                        && IntStream.range(2, call.count())
                                .noneMatch(position ->
                                        call.is(position, name) || call.is(position, name.split("\\|")[0])));
        Reply reply = call.reply();
        reply.map(sums.size());
        sums.forEach((name, sum) -> {
            reply.bulk(name);
            reply.map(2);
            reply.bulk("calls");
            reply.integer(sum.calls);
            reply.bulk("histogram_usec");
            writeCumulativeCounts(requireNonNull(sum.latencies), reply);
        });
    }

    private static void writeCumulativeCounts(Histogram latencies, Reply reply) {
        int begun = reply.begin();
        long buckets = 0;
        for (HistogramIterationValue bucket : latencies.logarithmicBucketValues(1024, 2)) {
            if (bucket.getCountAddedInThisIterationStep() > 0) {
                reply.integer(bucket.getValueIteratedTo() / 1000);
                reply.integer(bucket.getTotalCountToThisValue());
                buckets++;
            }
        }
        reply.endMap(begun, buckets);
    }

    private Map<String, Tally> sums() {
        Map<String, Tally> sums = new TreeMap<>();
        all.forEach(tallies -> tallies.forEach((name, tally) ->
                sums.computeIfAbsent(name, absent -> new Tally()).add(tally)));
        sums.values().removeIf(sum -> sum.calls + sum.rejected == 0);
        return sums;
    }

    private Map<String, Tally> newTallies() {
        Map<String, Tally> tallies = new ConcurrentHashMap<>();
        all.add(tallies);
        return tallies;
    }

    private static Format<List<Double>> percentileFormat() {
        return new Format<>(
                text -> Format.words().parse(text).stream()
                        .map(CommandStatistics::percentile)
                        .toList(),
                values -> values.stream()
                        .map(value -> Doubles.format(value).toString())
                        .collect(Collectors.joining(" ")),
                Format.Shape.WORDS);
    }

    private static double percentile(String argument) {
        double value = Doubles.parse(Bytes.of(argument));
        if (!(value >= 0 && value <= 100)) {
            throw new SettingException("a percentile must be a number from 0 to 100");
        }
        return value;
    }
}
