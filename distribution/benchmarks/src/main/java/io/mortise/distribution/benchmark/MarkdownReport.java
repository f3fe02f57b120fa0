package io.mortise.distribution.benchmark;

import io.mortise.distribution.benchmark.MeasuredServer.Memory;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.DoubleFunction;
import java.util.function.ToDoubleFunction;

/** Prints the results as Markdown tables, a row at a time, so that a run that is cut short still shows something. */
final class MarkdownReport {
    private final PrintWriter out;
    private final List<SummaryRow> outcomes = new ArrayList<>();
    private String header = "";

    MarkdownReport(PrintWriter out) {
        this.out = out;
    }

    void speed(Workload workload, Map<MeasuredServer, Sample> samples) {
        speed(workload.name(), workload::target, samples, Sample::perCpuSecond);
    }

    void speed(
            String work,
            ToDoubleFunction<MeasuredProduct> targets,
            Map<MeasuredServer, Sample> samples,
            ToDoubleFunction<Sample> judgedBy) {
        table("Work", "Server", "Requests/s", "Requests/CPU-s", "p99 (ms)", "Ratio to faster peer", "Target");
        OptionalDouble fasterPeer = best(samples, List.of(MeasuredProduct.REDIS, MeasuredProduct.VALKEY), judgedBy);
        samples.forEach((contender, sample) -> {
            boolean judged = contender.product().isMortise() && fasterPeer.isPresent();
            double ratio = judgedBy.applyAsDouble(sample) / fasterPeer.orElse(Double.NaN);
            double target = targets.applyAsDouble(contender.product());
            row(
                    work,
                    contender.title(),
                    whole(sample.perSecond()),
                    whole(sample.perCpuSecond()),
                    fraction(sample.p99Millis()),
                    judged ? fraction(ratio) : "",
                    judged ? verdict("at least", target, ratio >= target) : "");
            if (judged) {
                String unit = judgedBy.applyAsDouble(sample) == sample.perCpuSecond() ? SummaryRow.RATE : "requests/s";
                note(
                        work,
                        unit,
                        contender,
                        judgedBy.applyAsDouble(sample),
                        fasterPeer,
                        verdict("at least", target, ratio >= target));
            }
        });
    }

    /** Reports one way to run Mortise, with its ratio to the first of its kind. A target of 0 is none. */
    void variant(Workload workload, String name, Sample sample, double ratio, double target) {
        table("Work", "Mortise as", "Requests/s", "Requests/CPU-s", "p99 (ms)", "Ratio", "Target");
        row(
                workload.name(),
                name,
                whole(sample.perSecond()),
                whole(sample.perCpuSecond()),
                fraction(sample.p99Millis()),
                fraction(ratio),
                verdict("at least", target, ratio >= target));
    }

    /** Adds the 99th percentile of the latency to the summary. */
    void latency(Workload workload, Map<MeasuredServer, Sample> samples) {
        OptionalDouble peer = least(samples, Sample::p99Millis);
        samples.forEach((contender, sample) -> note(
                workload.name() + ", p99",
                "ms",
                contender,
                sample.p99Millis(),
                peer,
                verdict("at most", 1, sample.p99Millis() <= peer.orElse(0))));
    }

    void resident(String work, Map<MeasuredServer, Double> megabytes, double mostRatio) {
        OptionalDouble peer = least(megabytes, Double::doubleValue);
        figures(work, "MB", megabytes, figure -> verdict("at most", mostRatio, figure <= mostRatio * peer.orElse(0)));
    }

    /** Reports a figure that has to stay under a limit, whatever the peers' are. */
    void bounded(String work, String unit, Map<MeasuredServer, Double> figures, double limit) {
        figures(work, unit, figures, figure -> "under " + fraction(limit) + " " + unit + result(figure < limit));
    }

    /** Prints one line for each of Mortise's results. */
    void summary() {
        for (SummaryRow outcome : outcomes) {
            table("Measure", "Unit", "Mortise", "Better peer", "Ratio", "Target");
            row(
                    outcome.work(),
                    outcome.unit(),
                    figure(outcome.mortise()),
                    figure(outcome.peer()),
                    figure(outcome.ratio()),
                    outcome.verdict());
        }
    }

    String chart() {
        return Chart.draw(outcomes.stream()
                .filter(outcome -> outcome.unit().equals(SummaryRow.RATE))
                .toList());
    }

    private void figures(
            String work, String unit, Map<MeasuredServer, Double> figures, DoubleFunction<String> verdicts) {
        table("Measure", "Server", "Figure");
        figures.forEach((contender, figure) -> {
            row(work, contender.title(), figure(figure) + " " + unit);
            note(work, unit, contender, figure, least(figures, Double::doubleValue), verdicts.apply(figure));
        });
    }

    private void note(
            String work, String unit, MeasuredServer contender, double figure, OptionalDouble peer, String verdict) {
        MeasuredProduct product = contender.product();
        if (product.isMortise()) {
            String title = product == MeasuredProduct.MORTISE ? work : work + ", " + product.lowerCase();
            outcomes.add(new SummaryRow(title, unit, figure, peer.orElse(Double.NaN), verdict));
        }
    }

    void duration(String work, Map<MeasuredServer, Double> times) {
        table("Work", "Server", "Seconds", "Speed beside faster peer", "Target");
        OptionalDouble fasterPeer =
                best(times, List.of(MeasuredProduct.REDIS, MeasuredProduct.VALKEY), seconds -> 1 / seconds);
        times.forEach((contender, seconds) -> {
            boolean judged = contender.product() == MeasuredProduct.MORTISE && fasterPeer.isPresent();
            double ratio = 1 / seconds / fasterPeer.orElse(Double.NaN);
            row(
                    work,
                    contender.title(),
                    fraction(seconds),
                    judged ? fraction(ratio) : "",
                    judged ? verdict("at least", 1, ratio >= 1) : "");
            note(work, "s", contender, seconds, least(times, Double::doubleValue), verdict("at most", 1, ratio >= 1));
        });
    }

    void memory(int keys, Map<MeasuredServer, Memory> weights) {
        table(
                "Memory for " + whole(keys) + " keys",
                "Resident (MB)",
                "Live bytes per key",
                "Ratio to Valkey",
                "Target");
        OptionalDouble valkey = best(weights, List.of(MeasuredProduct.VALKEY), Memory::liveBytesPerKey);
        weights.forEach((contender, memory) -> {
            boolean judged = contender.product() == MeasuredProduct.MORTISE && valkey.isPresent();
            double ratio = memory.liveBytesPerKey() / valkey.orElse(Double.NaN);
            row(
                    contender.title(),
                    whole(memory.residentBytes() / 1e6),
                    fraction(memory.liveBytesPerKey()),
                    judged ? fraction(ratio) : "",
                    judged ? verdict("at most", 1, ratio <= 1) : "");
        });
    }

    void scaling(Workload workload, int smallSize, Sample small, int largeSize, Sample large) {
        table("Work", "CPU ns at " + whole(smallSize), "CPU ns at " + whole(largeSize), "Ratio", "Target");
        double ratio = small.perCpuSecond() / large.perCpuSecond();
        row(
                workload.name(),
                whole(1e9 / small.perCpuSecond()),
                whole(1e9 / large.perCpuSecond()),
                fraction(ratio),
                verdict("at most", workload.target(), ratio <= workload.target()));
    }

    /** Opens the results of one server. */
    void heading(String title) {
        header = "";
        out.println();
        out.println("### " + title);
    }

    void step(String name, Duration time) {
        step(name, time, "");
    }

    void step(String name, Duration time, Duration limit) {
        step(name, time, verdict("at most", limit.toMillis() / 1e3, time.compareTo(limit) <= 0));
    }

    private void step(String name, Duration time, String verdict) {
        table("Step", "Seconds", "Target");
        row(name, fraction(time.toMillis() / 1e3), verdict);
    }

    private static <T> OptionalDouble best(
            Map<MeasuredServer, T> results, List<MeasuredProduct> among, ToDoubleFunction<T> figure) {
        return results.entrySet().stream()
                .filter(result -> among.contains(result.getKey().product()))
                .map(Map.Entry::getValue)
                .mapToDouble(figure)
                .max();
    }

    private static <T> OptionalDouble least(Map<MeasuredServer, T> results, ToDoubleFunction<T> figure) {
        return results.entrySet().stream()
                .filter(result -> !result.getKey().product().isMortise())
                .mapToDouble(result -> figure.applyAsDouble(result.getValue()))
                .min();
    }

    /** Starts a table, unless the last row was already in one with these columns. */
    private void table(String... columns) {
        if (!header.equals(String.join("|", columns))) {
            header = String.join("|", columns);
            out.println();
            row(columns);
            out.println("|---".repeat(columns.length) + "|");
        }
    }

    private void row(String... cells) {
        out.println("| " + String.join(" | ", cells) + " |");
        out.flush();
    }

    private static String verdict(String bound, double target, boolean met) {
        return target == 0 ? "" : bound + " " + fraction(target) + result(met);
    }

    private static String result(boolean met) {
        return met ? ": met" : ": **missed**";
    }

    private static String figure(double number) {
        return !Double.isFinite(number) ? "" : number >= 100 ? whole(number) : fraction(number);
    }

    static String whole(double number) {
        return String.format(Locale.ROOT, "%,.0f", number);
    }

    private static String fraction(double number) {
        return String.format(Locale.ROOT, "%.2f", number);
    }
}
