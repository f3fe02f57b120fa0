package io.mortise.cli;

import io.mortise.cli.connection.InfoFields;
import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import io.mortise.client.Reply;
import io.mortise.client.RespClient;
import java.time.Duration;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** {@code --stat}: prints a line of figures from {@code INFO} at each interval, until it is interrupted. */
record StatMode(Duration interval) {

    private static final int LINES_UNDER_HEADER = 20;
    private static final String SIZE_UNITS = "BKMGT";

    private static final String HEADER = """
            ------- data ------ --------------------- load -------------------- - child -
            keys       mem      clients blocked requests            connections         \s
            """;

    void print(RespClient client, Console console) {
        InfoFields previous = null;
        for (long lines = 0; ; lines++) {
            Reply reply = client.call("INFO");
            if (reply.isError()) {
                throw new CliException("ERROR: " + reply.text());
            }
            InfoFields info = InfoFields.parse(reply);
            console.print((lines % LINES_UNDER_HEADER == 0 ? HEADER : "") + line(info, previous));
            previous = info;
            Console.pause(interval);
        }
    }

    private static String line(InfoFields info, @Nullable InfoFields previous) {
        long requests = info.number("total_commands_processed");
        long newRequests = previous == null ? 0 : Math.max(0, requests - previous.number("total_commands_processed"));
        return String.format(
                Locale.ROOT,
                "%-10d %-8s %-7d %-7d %-19s %-12d%s\n",
                countKeys(info),
                size(info.number("used_memory")),
                info.number("connected_clients"),
                info.number("blocked_clients"),
                requests + " (+" + newRequests + ")",
                info.number("total_connections_received"),
                backgroundWork(info));
    }

    private static long countKeys(InfoFields info) {
        return info.all().entrySet().stream()
                .filter(field -> field.getKey().matches("db\\d+"))
                .mapToLong(field -> Long.parseLong(field.getValue().replaceFirst("keys=(\\d+).*", "$1")))
                .sum();
    }

    private static String size(long bytes) {
        int unit = Math.min(SIZE_UNITS.length() - 1, (Long.SIZE - 1 - Long.numberOfLeadingZeros(bytes | 1)) / 10);
        return unit == 0
                ? bytes + "B"
                : String.format(Locale.ROOT, "%.2f%c", bytes / Math.pow(1024, unit), SIZE_UNITS.charAt(unit));
    }

    private static String backgroundWork(InfoFields info) {
        boolean saving = info.number("rdb_bgsave_in_progress") == 1;
        if (info.number("loading") == 1) {
            return "LOAD";
        }
        if (info.number("aof_rewrite_in_progress") == 1) {
            return saving ? "SAVE+AOF" : "AOF";
        }
        return saving ? "SAVE" : "";
    }
}
