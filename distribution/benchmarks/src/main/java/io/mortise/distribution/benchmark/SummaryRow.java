package io.mortise.distribution.benchmark;

/**
 * One line of the summary.
 *
 * @param peer the figure of the better peer, or NaN if none took part
 * @param verdict the target, and whether it was met
 */
record SummaryRow(String work, String unit, double mortise, double peer, String verdict) {
    /** The unit of the lines that the chart shows. */
    static final String RATE = "requests/CPU-s";

    double ratio() {
        return mortise / peer;
    }
}
