package io.mortise.distribution.benchmark;

import java.util.List;
import java.util.Locale;

/** Draws the ratios of request rates as bars, in SVG. It has a background of its own, so it suits light and dark pages. */
final class Chart {
    private static final int WIDTH = 720;
    private static final int LABELS = 250;
    private static final int BARS = WIDTH - LABELS - 60;
    private static final int TOP = 56;
    private static final int ROW = 20;

    private Chart() {}

    static String draw(List<SummaryRow> outcomes) {
        double scale = BARS / outcomes.stream().mapToDouble(SummaryRow::ratio).reduce(1, Math::max);
        int bottom = TOP + ROW * outcomes.size();
        StringBuilder svg = new StringBuilder(format("""
                <svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" font-family="sans-serif" font-size="12">
                <rect width="100%%" height="100%%" fill="white"/>
                <text x="12" y="22" font-size="14" font-weight="bold">Requests per server CPU-second, as a ratio to the faster of Redis and Valkey</text>
                """, WIDTH, bottom + 12));
        for (int row = 0; row < outcomes.size(); row++) {
            svg.append(bar(outcomes.get(row), TOP + ROW * row, scale));
        }
        return svg.append(format("""
                <path d="M%1$.1f %2$dV%3$d" stroke="#222"/>
                <text x="%1$.1f" y="%4$d" text-anchor="middle">level</text>
                </svg>
                """, LABELS + scale, TOP - 6, bottom, TOP - 10))
                .toString();
    }

    private static String bar(SummaryRow outcome, int top, double scale) {
        double length = outcome.ratio() * scale;
        return format(
                """
                <text x="%1$d" y="%2$d" text-anchor="end">%3$s</text>
                <rect x="%4$d" y="%5$d" width="%6$.1f" height="14" fill="%7$s"/>
                <text x="%8$.1f" y="%2$d">%9$.2f</text>
                """,
                LABELS - 8,
                top + 11,
                outcome.work(),
                LABELS,
                top,
                length,
                outcome.ratio() >= 1 ? "#3b78b5" : "#d98a3d",
                LABELS + Math.max(length, scale) + 6,
                outcome.ratio());
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static String format(String template, Object... values) {
        return String.format(Locale.ROOT, template, values);
    }
}
