package io.mortise.cli;

import io.mortise.cli.check.MigrateCheck;
import io.mortise.cli.cluster.ClusterTool;
import io.mortise.cli.connection.ConnectionSpec;
import io.mortise.cli.connection.ServerAddress;
import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import io.mortise.cli.console.CsvFormat;
import io.mortise.cli.console.HumanFormat;
import io.mortise.cli.console.JsonFormat;
import io.mortise.cli.console.LineSyntax;
import io.mortise.cli.console.ProgramArguments;
import io.mortise.cli.console.RawFormat;
import io.mortise.cli.console.ReplyFormat;
import io.mortise.cli.shell.CliSession;
import io.mortise.cli.shell.ReplyDisplay;
import io.mortise.cli.shell.Shell;
import io.mortise.client.ByteString;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ParameterException;

/** One run of the program: it picks the mode that the options ask for. */
public final class Cli {
    private final ProgramArguments arguments;
    private final CliOptions options;
    private final Console console;

    private Cli(ProgramArguments arguments, Console console) {
        this.arguments = arguments;
        this.options = CliOptions.parse(arguments.texts());
        this.console = console;
    }

    /** Runs the program, and returns its exit status: 0, or 1 for any failure. */
    public static int run(ProgramArguments arguments, Console console) {
        try {
            boolean succeeded = new Cli(arguments, console).run();
            console.flush();
            return succeeded ? 0 : 1;
        } catch (ParameterException e) {
            console.printError(e.getMessage() + "\nSee mortise-cli --help.");
        } catch (CliException e) {
            console.printError(e.getMessage());
        } catch (UncheckedIOException e) {
            console.printError(new CliException("Error", e).getMessage());
        } catch (Console.OutputClosed e) {
            return 1;
        }
        return 1;
    }

    private boolean run() {
        if (options.help) {
            console.print(CliOptions.usage());
            return true;
        }
        if (options.version) {
            console.printLine("mortise-cli " + Cli.class.getPackage().getImplementationVersion());
            return true;
        }
        ConnectionSpec target = options.connection.resolve(arguments, console);
        if (options.clusterSubcommand != null) {
            return new ClusterTool(target, options.cluster, console)
                    .run(
                            options.clusterSubcommand,
                            options.words.stream().map(arguments::bytesOf).toList());
        }
        if (options.serverToCheck != null) {
            return new MigrateCheck(target, options.sampleSize, console)
                    .run(ServerAddress.Tcp.parse(options.serverToCheck));
        }
        if (options.pipe) {
            try (RespClient client = target.open(console, Duration.ZERO)) {
                return new PipeMode(client, console, options.pipeTimeout).run();
            }
        }
        if (options.scan || options.bigKeys || options.stat || options.latency) {
            try (RespClient client = target.open(console, Duration.ZERO)) {
                inspect(client);
                return true;
            }
        }
        return runCommands(options.json && !options.connection.asksForResp2() ? target.withResp3(true) : target);
    }

    private void inspect(RespClient client) {
        ScanMode scan = new ScanMode(
                arguments.bytesOf(options.pattern),
                options.pageSize,
                options.interval,
                format() instanceof HumanFormat);
        Duration period = options.interval.isZero() ? Duration.ofSeconds(1) : options.interval;
        if (options.latency) {
            new LatencyMode(period, format()).print(client, console);
        } else if (options.stat) {
            new StatMode(period).print(client, console);
        } else if (options.bigKeys) {
            new BigKeysMode(client, console).print(scan);
        } else {
            scan.print(client, console);
        }
    }

    private boolean runCommands(ConnectionSpec target) {
        ReplyDisplay display = new ReplyDisplay(console, format(), showsPushes(), options.failOnError);
        try (CliSession session = new CliSession(target, display, options.followRedirections)) {
            Shell shell = new Shell(session, display, options.interval);
            if (options.words.isEmpty() && options.script == null) {
                return shell.runInput();
            }
            return shell.runCommand(request(), options.repeat);
        }
    }

    private ReplyFormat format() {
        if (options.json) {
            return new JsonFormat();
        }
        if (options.csv) {
            return new CsvFormat();
        }
        boolean human = options.human || (console.writesTerminal() && !options.raw);
        return human ? new HumanFormat() : new RawFormat(options.betweenElements, options.afterReply);
    }

    private boolean showsPushes() {
        if (options.showPushes == null) {
            return console.writesTerminal();
        }
        if (!options.showPushes.matches("(?i)y|yes|n|no")) {
            throw new CliException("--show-pushes takes yes or no");
        }
        return options.showPushes.matches("(?i)y.*");
    }

    private Request request() {
        List<ByteString> words = new ArrayList<>(arguments.last(options.words.size()));
        if (options.quotedInput) {
            words.replaceAll(Cli::unquote);
        }
        if (options.lastFromInput && options.inputTag != null) {
            throw new CliException("Options -x and -X are mutually exclusive.");
        } else if (options.lastFromInput) {
            words.add(ByteString.of(console.readAll()));
        } else if (options.inputTag != null) {
            int index = words.indexOf(arguments.bytesOf(options.inputTag));
            if (index < 0) {
                throw new CliException("No argument is '" + options.inputTag + "', the tag of -X.");
            }
            words.set(index, ByteString.of(console.readAll()));
        }
        return options.script == null ? new Request(words) : evaluation(options.script, words);
    }

    private static ByteString unquote(ByteString word) {
        return LineSyntax.split(word.toArray())
                .filter(words -> words.size() == 1)
                .orElseThrow(() -> new CliException("Invalid quoted string"))
                .get(0);
    }

    private static Request evaluation(Path script, List<ByteString> words) {
        int comma = words.indexOf(ByteString.of(","));
        List<ByteString> keys = comma < 0 ? words : words.subList(0, comma);
        List<ByteString> rest = comma < 0 ? List.of() : words.subList(comma + 1, words.size());
        try {
            return Request.of("EVAL", Files.readAllBytes(script), keys.size(), keys, rest);
        } catch (IOException e) {
            throw new CliException("Can't open file '" + script + "'", e);
        }
    }
}
