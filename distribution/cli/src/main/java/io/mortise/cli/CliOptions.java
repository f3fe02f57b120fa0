package io.mortise.cli;

import io.mortise.cli.cluster.ClusterOptions;
import io.mortise.cli.connection.ConnectionOptions;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** What the command line says. */
@Command(
        name = "mortise-cli",
        customSynopsis = "mortise-cli [options] [command [argument ...]]",
        description = "Runs a command. With none, runs those on standard input, or shows a prompt.%n",
        sortOptions = false,
        usageHelpWidth = 100,
        footer = {
            "%nExamples:",
            "  mortise-cli -u redis://default@localhost:6379/2 --askpass",
            "  mortise-cli -x set photo < photo.jpg",
            "  mortise-cli --scan --pattern 'session:*'",
            "  mortise-cli --eval script.lua key1 key2 , argument1",
            "  mortise-cli --cluster help"
        })
final class CliOptions {
    @Mixin
    ConnectionOptions connection = new ConnectionOptions();

    @Option(names = "-c", description = "Follow a cluster's MOVED and ASK redirections.")
    boolean followRedirections;

    @Option(names = "-e", description = "End with status 1 at the first error reply.")
    boolean failOnError;

    @Option(names = "-r", paramLabel = "<times>", description = "Repeat the command; -1 is for ever.")
    long repeat = 1;

    @Option(
            names = "-i",
            paramLabel = "<seconds>",
            description = "Wait between repeats, pages of keys or lines of --stat; or sample --latency for so long.")
    Duration interval = Duration.ZERO;

    @Option(names = "-x", description = "Read the last argument from standard input.")
    boolean lastFromInput;

    @Option(names = "-X", paramLabel = "<tag>", description = "Replace the argument <tag> by standard input.")
    @Nullable
    String inputTag;

    @Option(names = "--quoted-input", description = "Read quotes and escapes in the arguments, as the prompt does.")
    boolean quotedInput;

    @Option(names = "--raw", description = "Print bytes as they are (the default in a pipe).")
    boolean raw;

    @Option(names = "--no-raw", description = "Print types and quotes (the default on a terminal).")
    boolean human;

    @Option(names = "--csv", description = "Print each reply as one line, with commas.")
    boolean csv;

    @Option(names = "--json", description = "Print each reply as one line of JSON. Speaks RESP3, unless -2 is given.")
    boolean json;

    @Option(names = "-d", paramLabel = "<text>", description = "With --raw: between elements (default: a line end).")
    String betweenElements = "\n";

    @Option(names = "-D", paramLabel = "<text>", description = "With --raw: after a reply (default: a line end).")
    String afterReply = "\n";

    @Option(
            names = "--show-pushes",
            paramLabel = "yes|no",
            description = "Print RESP3 invalidations (default: on a terminal).")
    @Nullable
    String showPushes;

    @Option(names = "--scan", description = "List the keys, with SCAN.")
    boolean scan;

    @Option(names = "--bigkeys", description = "Find the biggest key of each type, with SCAN.")
    boolean bigKeys;

    @Option(
            names = "--pattern",
            paramLabel = "<glob>",
            description = "With --scan or --bigkeys: only the keys that match.")
    String pattern = "*";

    @Option(
            names = "--count",
            paramLabel = "<keys>",
            description = "With --scan or --bigkeys: the size of a page (default: 1000).")
    int pageSize = 1000;

    @Option(names = "--stat", description = "Print the keys, memory, clients and requests every second.")
    boolean stat;

    @Option(names = "--latency", description = "Time PING: continuously on a terminal, and else for a second.")
    boolean latency;

    @Option(names = "--pipe", description = "Send standard input as it is, and count the replies.")
    boolean pipe;

    @Option(
            names = "--pipe-timeout",
            paramLabel = "<seconds>",
            description = "How long --pipe waits for a reply at the end (default: 30; 0 is for ever).")
    Duration pipeTimeout = Duration.ofSeconds(30);

    @Option(
            names = "--eval",
            paramLabel = "<file>",
            description = "Run a Lua script. A lone comma parts its keys from its arguments.")
    @Nullable
    Path script;

    @Option(names = "--cluster", paramLabel = "<verb>", description = "Administer a cluster; see --cluster help.")
    @Nullable
    String clusterSubcommand;

    @Option(
            names = "--migrate-check",
            paramLabel = "<host:port>",
            description = "List what of a running Redis or Valkey would not work on Mortise.")
    @Nullable
    String serverToCheck;

    @Option(
            names = "--migrate-sample",
            paramLabel = "<keys>",
            description = "With --migrate-check: the keys to look at in each database (default: 10000).")
    int sampleSize = 10_000;

    @Option(names = "--help", description = "Print this help.")
    boolean help;

    @Option(
            names = {"-v", "--version"},
            description = "Print the version.")
    boolean version;

    final ClusterOptions cluster = new ClusterOptions();

    @Parameters(hidden = true)
    List<String> words = new ArrayList<>();

    /**
     * Reads the arguments. Options end at the command's name, except with {@code --cluster}, whose own may stand
     * anywhere. Any word can be an option's value, since a password may be {@code -x}.
     */
    static CliOptions parse(List<String> arguments) {
        CliOptions options = new CliOptions();
        CommandLine parser = options.parser();
        String[] words = arguments.toArray(String[]::new);
        if (arguments.contains("--cluster")) {
            parser.addMixin("cluster", options.cluster);
        }
        parser.setStopAtPositional(true).parseArgs(words);
        if (options.clusterSubcommand != null) {
            parser.setStopAtPositional(false).parseArgs(words);
        }
        return options;
    }

    /** Returns the text of {@code --help}. */
    static String usage() {
        return new CliOptions().parser().setSeparator(" ").getUsageMessage(CommandLine.Help.Ansi.OFF);
    }

    private CommandLine parser() {
        return new CommandLine(this)
                .registerConverter(Duration.class, CliOptions::seconds)
                .setExpandAtFiles(false)
                .setPosixClusteredShortOptionsAllowed(false)
                .setOverwrittenOptionsAllowed(true)
                .setAllowOptionsAsOptionParameters(true);
    }

    private static Duration seconds(String text) {
        if (!text.matches("\\d{1,9}(\\.\\d*)?|\\.\\d+")) {
            throw new TypeConversionException("'" + text + "' is not a number of seconds");
        }
        return Duration.ofNanos(new BigDecimal(text).movePointRight(9).longValue());
    }
}
