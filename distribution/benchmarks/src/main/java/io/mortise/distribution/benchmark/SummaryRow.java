package io.mortise.distribution.benchmark;

/**
 * One line of the summary.
 *
 * @param peer the figure of the better peer, or NaN if none took part
 * @param p99Ratio the 99th percentile of the latency as a ratio to that of the same peer, or NaN
 */
record SummaryRow(String work, String unit, double mortise, double peer, double p99Ratio) {

    /** The unit of the lines that the chart shows. */
    static final String RATE = "/CPU-s";

    double ratio() {
        return mortise / peer;
    }
}
