package io.mortise.distribution.benchmark;

import java.util.List;
import java.util.function.ToDoubleFunction;

/** How one server did on one workload. */
record Sample(double perSecond, double perCpuSecond, double p99Millis) {
    /** Returns the median of each figure. */
    static Sample median(List<Sample> samples) {
        return new Sample(
                median(samples, Sample::perSecond),
                median(samples, Sample::perCpuSecond),
                median(samples, Sample::p99Millis));
    }

    static <T> double median(List<T> samples, ToDoubleFunction<T> figure) {
        double[] sorted = samples.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
