package io.mortise.distribution.benchmark;

import io.mortise.distribution.benchmark.Contender.Memory;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.function.ToDoubleFunction;

/** Prints the results as Markdown tables, a row at a time, so that a run that is cut short still shows something. */
final class Report {
    private final PrintWriter out;
    private String header = "";

    Report(PrintWriter out) {
        this.out = out;
    }

    void speed(Workload workload, Map<Contender, Sample> samples) {
        speed(workload.name(), workload::target, samples, Sample::perCpuSecond);
    }

    void speed(
            String work,
            ToDoubleFunction<Product> targets,
            Map<Contender, Sample> samples,
            ToDoubleFunction<Sample> judgedBy) {
        table("Work", "Server", "Requests/s", "Requests/CPU-s", "p99 (ms)", "Ratio to faster peer", "Target");
        OptionalDouble fasterPeer = best(samples, List.of(Product.REDIS, Product.VALKEY), judgedBy);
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
        });
    }

    void duration(String work, Map<Contender, Double> times) {
        table("Work", "Server", "Seconds", "Speed beside faster peer", "Target");
        OptionalDouble fasterPeer = best(times, List.of(Product.REDIS, Product.VALKEY), seconds -> 1 / seconds);
        times.forEach((contender, seconds) -> {
            boolean judged = contender.product() == Product.MORTISE && fasterPeer.isPresent();
            double ratio = 1 / seconds / fasterPeer.orElse(Double.NaN);
            row(
                    work,
                    contender.title(),
                    fraction(seconds),
                    judged ? fraction(ratio) : "",
                    judged ? verdict("at least", 1, ratio >= 1) : "");
        });
    }

    void growth(String work, Map<Contender, Double> percentages, double limit) {
        table("Work", "Server", "Extra memory (%)", "Target");
        percentages.forEach((contender, percentage) -> row(
                work,
                contender.title(),
                fraction(percentage),
                contender.product() == Product.MORTISE ? verdict("under", limit, percentage < limit) : ""));
    }

    void memory(int keys, Map<Contender, Memory> weights) {
        table(
                "Memory for " + whole(keys) + " keys",
                "Resident (MB)",
                "Live bytes per key",
                "Ratio to Valkey",
                "Target");
        OptionalDouble valkey = best(weights, List.of(Product.VALKEY), Memory::liveBytesPerKey);
        weights.forEach((contender, memory) -> {
            boolean judged = contender.product() == Product.MORTISE && valkey.isPresent();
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

    private static <T> OptionalDouble best(Map<Contender, T> results, List<Product> among, ToDoubleFunction<T> figure) {
        return results.entrySet().stream()
                .filter(result -> among.contains(result.getKey().product()))
                .map(Map.Entry::getValue)
                .mapToDouble(figure)
                .max();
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
        return bound + " " + fraction(target) + (met ? ": met" : ": **missed**");
    }

    static String whole(double number) {
        return String.format(Locale.ROOT, "%,.0f", number);
    }

    private static String fraction(double number) {
        return String.format(Locale.ROOT, "%.2f", number);
    }
}
