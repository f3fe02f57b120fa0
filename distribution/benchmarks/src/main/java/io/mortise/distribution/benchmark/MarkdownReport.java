package io.mortise.distribution.benchmark;

import io.mortise.distribution.benchmark.MeasuredServer.Memory;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** Prints the results as Markdown tables, a row at a time, so that a run that is cut short still shows something. */
final class MarkdownReport {

    private final PrintWriter out;
    private final List<SummaryRow> outcomes = new ArrayList<>();
    private String header = "";

    MarkdownReport(PrintWriter out) {
        this.out = out;
    }

    void speed(Workload workload, Map<MeasuredServer, Sample> samples) {
        speed(workload.name(), samples, Sample::perCpuSecond);
    }

    void speed(String work, Map<MeasuredServer, Sample> samples, ToDoubleFunction<Sample> judgedBy) {
        table("Work", "Server", "Requests/s", "Requests/CPU-s", "p99 (ms)", "Ratio to faster peer");
        Sample peer = ofPeers(samples)
                .max(Comparator.comparingDouble(judgedBy))
                .orElse(new Sample(Double.NaN, Double.NaN, Double.NaN));
        samples.forEach((contender, sample) -> {
            double rate = judgedBy.applyAsDouble(sample);
            row(
                    work,
                    contender.title(),
                    whole(sample.perSecond()),
                    whole(sample.perCpuSecond()),
                    figure(sample.p99Millis()),
                    contender.product().isMortise() ? figure(rate / judgedBy.applyAsDouble(peer)) : "");
            String unit = rate == sample.perCpuSecond() ? SummaryRow.RATE : "/s";
            note(
                    contender,
                    new SummaryRow(
                            work, unit, rate, judgedBy.applyAsDouble(peer), sample.p99Millis() / peer.p99Millis()));
        });
    }

    /** Reports one way to run Mortise, with its ratio to the first of its kind. */
    void variant(Workload workload, String name, Sample sample, double ratio) {
        table("Work", "Mortise as", "Requests/s", "Requests/CPU-s", "p99 (ms)", "Ratio");
        row(
                workload.name(),
                name,
                whole(sample.perSecond()),
                whole(sample.perCpuSecond()),
                fraction(sample.p99Millis()),
                fraction(ratio));
    }

    /** Reports figures of which less is better. */
    void figures(String work, String unit, Map<MeasuredServer, Double> figures) {
        table("Measure", "Server", "Figure");
        double peer = ofPeers(figures).min(Double::compare).orElse(Double.NaN);
        figures.forEach((contender, figure) -> {
            row(work, contender.title(), figure(figure) + " " + unit);
            note(contender, new SummaryRow(work, unit, figure, peer, Double.NaN));
        });
    }

    void memory(int keys, Map<MeasuredServer, Memory> weights) {
        table("Memory for " + whole(keys) + " keys", "Resident (MB)", "Live bytes per key");
        weights.forEach((contender, memory) ->
                row(contender.title(), whole(memory.residentBytes() / 1e6), fraction(memory.liveBytesPerKey())));
    }

    void scaling(Workload workload, int smallSize, Sample small, int largeSize, Sample large) {
        table("Work", "CPU ns at " + whole(smallSize), "CPU ns at " + whole(largeSize), "Ratio");
        row(
                workload.name(),
                whole(1e9 / small.perCpuSecond()),
                whole(1e9 / large.perCpuSecond()),
                fraction(small.perCpuSecond() / large.perCpuSecond()));
    }

    void recall(String work, MeasuredServer contender, int ef, double recall) {
        table("Work", "Server", "EF", "Recall");
        row(work, contender.title(), whole(ef), String.format(Locale.ROOT, "%.3f", recall));
    }

    /** Opens the results of one server. */
    void heading(String title) {
        header = "";
        out.println();
        out.println("### " + title);
    }

    void step(String name, Duration time) {
        table("Step", "Seconds");
        row(name, fraction(time.toMillis() / 1e3));
    }

    /** Prints one line for each of Mortise's results. */
    void summary() {
        for (SummaryRow outcome : outcomes) {
            table("Measure", "Unit", "Mortise", "Better peer", "Ratio", "Ratio of p99");
            row(
                    outcome.work(),
                    outcome.unit(),
                    figure(outcome.mortise()),
                    figure(outcome.peer()),
                    figure(outcome.ratio()),
                    figure(outcome.p99Ratio()));
        }
    }

    String chart() {
        return Chart.draw(outcomes.stream()
                .filter(outcome -> outcome.unit().equals(SummaryRow.RATE))
                .toList());
    }

    private void note(MeasuredServer contender, SummaryRow row) {
        MeasuredProduct product = contender.product();
        if (product.isMortise()) {
            String title = product == MeasuredProduct.MORTISE ? row.work() : row.work() + ", " + product.lowerCase();
            outcomes.add(new SummaryRow(title, row.unit(), row.mortise(), row.peer(), row.p99Ratio()));
        }
    }

    private static <T> Stream<T> ofPeers(Map<MeasuredServer, T> results) {
        return results.entrySet().stream()
                .filter(result -> !result.getKey().product().isMortise())
                .map(Map.Entry::getValue);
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
