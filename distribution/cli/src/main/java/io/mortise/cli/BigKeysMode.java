package io.mortise.cli;

import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import io.mortise.cli.console.LineSyntax;
import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code --bigkeys}: walks the keys, and prints the biggest and the average of each type. */
final class BigKeysMode {

    private final RespClient client;
    private final Console console;
    private final Map<String, TypeTotals> types = new LinkedHashMap<>();
    private long expectedKeys;
    private long sampledKeys;
    private long nameBytes;

    BigKeysMode(RespClient client, Console console) {
        this.client = client;
        this.console = console;
        types.put("string", new TypeTotals("bytes", "STRLEN"));
        types.put("list", new TypeTotals("items", "LLEN"));
        types.put("hash", new TypeTotals("fields", "HLEN"));
        types.put("set", new TypeTotals("members", "SCARD"));
        types.put("zset", new TypeTotals("members", "ZCARD"));
        types.put("stream", new TypeTotals("entries", "XLEN"));
    }

    void print(ScanMode scan) {
        client.call("READONLY"); // A cluster's replica needs it, and any other server may refuse it.
        Reply size = client.call("DBSIZE");
        if (size.isError()) {
            throw new CliException("Couldn't determine DBSIZE: " + size.text());
        }
        expectedKeys = size.integer();
        console.printLine("\n# Scanning the keys for the biggest and the average of each type."
                + "\n# With -i 0.1, the scan rests for 0.1 seconds after each page.\n");
        scan.forEachPage(client, this::measure, console);
        printSummary();
    }

    private void measure(List<Reply> page) {
        List<Reply> typeNames = client.pipeline(
                page.stream().map(key -> Request.of("TYPE", key.bytes())).toList());
        List<TypedKey> keys = new ArrayList<>();
        for (int index = 0; index < page.size(); index++) {
            ByteString key = page.get(index).bytes();
            if (succeeded(typeNames.get(index), key)
                    && !typeNames.get(index).text().equals("none")) {
                String type = typeNames.get(index).text();
                keys.add(new TypedKey(
                        key, type, types.computeIfAbsent(type, other -> new TypeTotals("bytes", "MEMORY", "USAGE"))));
            }
        }
        List<Reply> sizes = client.pipeline(keys.stream()
                .map(key -> Request.of(key.totals.command, key.name))
                .toList());
        double progress = Math.min(100, 100 * ratio(sampledKeys, expectedKeys));
        for (int index = 0; index < keys.size(); index++) {
            if (succeeded(sizes.get(index), keys.get(index).name) && sizes.get(index) instanceof Reply.Scalar size) {
                count(keys.get(index), size.integer(), progress);
            }
        }
    }

    /** A key may have changed its type meanwhile, or be one that the user may not read. */
    private boolean succeeded(Reply reply, ByteString key) {
        if (reply.isError()) {
            console.printError("Warning: skipped " + LineSyntax.quote(key) + ": " + reply.text());
        }
        return !reply.isError();
    }

    private void count(TypedKey key, long size, double progress) {
        TypeTotals totals = key.totals;
        sampledKeys++;
        nameBytes += key.name.length();
        totals.keys++;
        totals.size += size;
        if (size > totals.biggestSize) {
            totals.biggestSize = size;
            totals.biggest = LineSyntax.quote(key.name);
            printLine(
                    "[%05.2f%%] Biggest %-6s found so far %s with %d %s",
                    progress, key.type, totals.biggest, size, totals.unit);
        }
    }

    private void printSummary() {
        console.printLine("\n-------- summary -------\n");
        printLine("Sampled %d keys in the keyspace!", sampledKeys);
        printLine("Total key length in bytes is %d (avg len %.2f)\n", nameBytes, ratio(nameBytes, sampledKeys));
        types.forEach((type, totals) -> {
            if (totals.biggest != null) {
                printLine("Biggest %6s found %s has %d %s", type, totals.biggest, totals.biggestSize, totals.unit);
            }
        });
        console.printLine("");
        types.forEach((type, totals) -> printLine(
                "%d %ss with %d %s (%05.2f%% of keys, avg size %.2f)",
                totals.keys,
                type,
                totals.size,
                totals.unit,
                100 * ratio(totals.keys, sampledKeys),
                ratio(totals.size, totals.keys)));
    }

    @SuppressWarnings("AnnotateFormatMethod") // That annotation's library is no dependency.
    private void printLine(String format, Object... values) {
        console.printLine(String.format(Locale.ROOT, format, values));
    }

    private static double ratio(long part, long whole) {
        return whole == 0 ? 0 : (double) part / whole;
    }

    private record TypedKey(ByteString name, String type, TypeTotals totals) {}

    /** How the keys of one type are measured, and what has been found. */
    private static final class TypeTotals {
        private final String unit;
        private final List<String> command;
        private long keys;
        private long size;
        private long biggestSize;
        private @Nullable String biggest;

        TypeTotals(String unit, String... command) {
            this.unit = unit;
            this.command = List.of(command);
        }
    }
}
