package io.mortise.cli;

import io.mortise.cli.console.Console;
import io.mortise.cli.console.CsvFormat;
import io.mortise.cli.console.HumanFormat;
import io.mortise.cli.console.JsonFormat;
import io.mortise.cli.console.ReplyFormat;
import io.mortise.client.RespClient;
import java.time.Duration;
import java.util.DoubleSummaryStatistics;
import java.util.Locale;

/**
 * {@code --latency}: times {@code PING}, in milliseconds. For a person it updates one line until it is interrupted. In
 * any other format it prints one line after the sampling time. An error reply is timed like any other.
 */
record LatencyMode(Duration samplingTime, ReplyFormat format) {

    private static final Duration PAUSE = Duration.ofMillis(10);
    private static final String CLEAR_LINE = "\u001b[0G\u001b[2K";

    void print(RespClient client, Console console) {
        client.call("PING"); // The first request loads this program's classes, which is not the server's time.
        DoubleSummaryStatistics millis = new DoubleSummaryStatistics();
        boolean isLive = format instanceof HumanFormat;
        long begin = System.nanoTime();
        do {
            long sent = System.nanoTime();
            client.call("PING");
            millis.accept((System.nanoTime() - sent) / 1e6);
            if (isLive) {
                console.print(CLEAR_LINE + summary(millis));
            }
            Console.pause(PAUSE);
        } while (isLive || System.nanoTime() - begin < samplingTime.toNanos());
        console.printLine(summary(millis));
    }

    /** Scripts for {@code redis-cli} expect whole numbers for the extremes, so those are rounded outwards. */
    private String summary(DoubleSummaryStatistics millis) {
        return String.format(
                Locale.ROOT,
                template(),
                (long) Math.floor(millis.getMin()),
                (long) Math.ceil(millis.getMax()),
                millis.getAverage(),
                millis.getCount());
    }

    private String template() {
        if (format instanceof HumanFormat) {
            return "min: %d, max: %d, avg: %.2f (%d samples)";
        }
        if (format instanceof JsonFormat) {
            return "{\"min\": %d, \"max\": %d, \"avg\": %.2f, \"count\": %d}";
        }
        return format instanceof CsvFormat ? "%d,%d,%.2f,%d" : "%d %d %.2f %d";
    }
}
