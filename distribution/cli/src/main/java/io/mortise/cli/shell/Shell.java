package io.mortise.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.cli.connection.ServerAddress;
import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import io.mortise.cli.console.LineSyntax;
import io.mortise.client.ByteString;
import io.mortise.client.Request;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Runs commands, and the client's own commands: help, connect, clear and quit. */
public final class Shell {
    private static final Duration LONG_WAIT = Duration.ofHours(1);
    private static final String CLEAR_SCREEN = "\033[H\033[2J";

    private final CliSession session;
    private final ReplyDisplay display;
    private final Console console;
    private final Duration interval;
    private boolean understoodAll = true;

    public Shell(CliSession session, ReplyDisplay display, Duration interval) {
        this.session = session;
        this.display = display;
        this.console = display.console();
        this.interval = interval;
    }

    /** Runs the command that the arguments gave. If it subscribes, this lasts as long as the connection. */
    public boolean runCommand(Request request, long times) {
        repeat(request, times);
        if (session.isSubscribed() && console.writesTerminal() && display.isInteractive()) {
            console.printLine("Reading messages... (press Ctrl-C to quit)");
        }
        while (session.isSubscribed()) {
            session.listen(LONG_WAIT, display);
        }
        return true;
    }

    /**
     * Runs the lines of standard input, with a prompt if a person types them. Without one, a lost connection ends the
     * run, since later lines may rely on earlier ones.
     *
     * @return false if -e was given and a line could not be understood
     */
    public boolean runInput() {
        if (console.readsTerminal() && console.writesTerminal()) {
            Prompt.run(this, session, display);
            return true;
        }
        session.connect();
        Optional<byte[]> line;
        do {
            line = session.isSubscribed() ? MessagePrinter.until(this::nextLine, session, display) : nextLine();
        } while (line.isPresent() && runLine(line.get()));
        return understoodAll || !display.failsOnError();
    }

    private Optional<byte[]> nextLine() {
        return Optional.ofNullable(console.readLine()).map(Shell::withoutByteOrderMark);
    }

    /** Windows editors put one at the start of a file. */
    private static byte[] withoutByteOrderMark(byte[] line) {
        byte[] mark = "\uFEFF".getBytes(UTF_8);
        boolean marked = Arrays.equals(line, 0, Math.min(line.length, mark.length), mark, 0, mark.length);
        return marked ? Arrays.copyOfRange(line, mark.length, line.length) : line;
    }

    /** Runs one line, which may begin with a number of repeats. Returns false if it says to quit. */
    boolean runLine(byte[] line) {
        Optional<List<ByteString>> split = LineSyntax.split(line);
        if (split.isEmpty()) {
            return refuse("Invalid argument(s)");
        }
        List<ByteString> words = split.get();
        if (words.isEmpty()) {
            return true;
        }
        String first = LineSyntax.keyword(words.get(0));
        if (first.equals("quit") || first.equals("exit")) {
            return false;
        } else if (first.equals("clear") && words.size() == 1) {
            console.print(CLEAR_SCREEN);
        } else if (first.equals("connect") && words.size() == 3) {
            session.moveTo(ServerAddress.Tcp.parse(
                    words.get(1).text() + ":" + words.get(2).text()));
        } else if (words.size() == 1 || !first.matches("-?\\d+")) {
            repeat(new Request(words), 1);
        } else if (first.matches("[1-9]\\d{0,17}")) {
            repeat(new Request(words.subList(1, words.size())), Long.parseLong(first));
        } else {
            return refuse("Invalid repeat count.");
        }
        return true;
    }

    private boolean refuse(String reason) {
        console.printLine(reason);
        understoodAll = false;
        return !display.failsOnError();
    }

    /** A negative number of times is for ever. */
    private void repeat(Request request, long times) {
        String name = LineSyntax.keyword(request.argument(0));
        if (name.equals("help") || name.equals("?")) {
            session.connect();
            console.print(CommandCatalog.of(session)
                    .help(request.arguments().stream()
                            .skip(1)
                            .map(LineSyntax::keyword)
                            .toList()));
            return;
        }
        if (name.equals("sync") || name.equals("psync")) {
            throw new CliException("mortise-cli cannot act as a replica.");
        }
        for (long done = 0; done != times; done++) {
            if (done > 0) {
                Console.pause(interval);
                if (session.wasInterrupted()) {
                    return;
                }
            }
            session.run(request);
        }
    }
}
