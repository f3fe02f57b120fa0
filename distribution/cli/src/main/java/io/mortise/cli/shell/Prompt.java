package io.mortise.cli.shell;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jline.reader.EndOfFileException;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jspecify.annotations.Nullable;

/** The interactive mode. A failure ends only the line that met it; the next command connects again. */
final class Prompt {
    /** The commands after which the server may describe other commands than before. */
    private static final Pattern CHANGES_CATALOG = Pattern.compile("(?is)\\s*(auth|hello|connect|module|help)\\b.*");

    private final Shell shell;
    private final CliSession session;
    private final Console console;
    private final LineEditor editor;
    /** Prints above the line that is being typed. */
    private final ReplyDisplay above;

    private Prompt(Shell shell, CliSession session, ReplyDisplay display, Terminal terminal) {
        this.shell = shell;
        this.session = session;
        console = display.console();
        editor = new LineEditor(terminal, historyFile(console));
        above = display.to(new PrintStream(new AbovePromptStream(editor), false, UTF_8));
    }

    static void run(Shell shell, CliSession session, ReplyDisplay display) {
        try (Terminal terminal = TerminalBuilder.builder()
                .encoding(UTF_8)
                .stdinEncoding(UTF_8)
                .stdoutEncoding(UTF_8)
                .graphemeCluster(false)
                .dumb(true)
                .build()) {
            terminal.handle(Terminal.Signal.INT, signal -> session.interrupt());
            new Prompt(shell, session, display, terminal).readEvalLoop();
        } catch (IOException e) {
            throw new CliException("Cannot use the terminal", e);
        }
    }

    private void readEvalLoop() {
        try {
            session.connect();
            editor.use(CommandCatalog.of(session));
        } catch (CliException e) {
            console.printError(e.getMessage());
        }
        boolean keepRunning = true;
        while (keepRunning) {
            try {
                keepRunning = nextLine().map(this::run).orElse(false);
            } catch (CliException e) {
                console.printError(e.getMessage());
            }
        }
    }

    /** Ctrl-C drops what has been typed; if that is nothing, the subscriptions; if there are none, the program. */
    private Optional<String> nextLine() {
        try {
            return Optional.of(session.isSubscribed() ? readWhileListening() : editor.readLine(promptText()));
        } catch (EndOfFileException e) {
            return Optional.empty();
        } catch (UserInterruptException e) {
            if (e.getPartialLine().isEmpty()) {
                if (!session.isSubscribed()) {
                    return Optional.empty();
                }
                session.close();
                session.connect();
            }
            return Optional.of("");
        }
    }

    private String readWhileListening() {
        String text = promptText();
        return MessagePrinter.until(() -> editor.readLine(text), session, above);
    }

    private String promptText() {
        // JLine reads a percent sign as an escape, and an IPv6 address may have one.
        return session.prompt().replace("%", "%%");
    }

    /** Runs what was typed, which is several lines if it was pasted. */
    private boolean run(String typed) {
        for (String line : typed.lines().toList()) {
            boolean wasConnected = session.isConnected();
            if (!shell.runLine(line.getBytes(UTF_8))) {
                return false;
            }
            if (session.wasInterrupted()) {
                session.resume();
                console.printLine("");
                return true;
            }
            if (!wasConnected || CHANGES_CATALOG.matcher(line).matches()) {
                CommandCatalog fresh = CommandCatalog.of(session);
                editor.use(fresh.isEmpty() ? editor.catalog() : fresh);
            }
        }
        return true;
    }

    /** Returns the history's file, which only its owner may read, or null if none is to be kept. */
    private static @Nullable Path historyFile(Console console) {
        Map<String, String> environment = console.environment();
        String home = environment.getOrDefault("HOME", environment.get("USERPROFILE"));
        String name =
                environment.getOrDefault("MORTISECLI_HISTFILE", home == null ? "" : home + "/.mortisecli_history");
        if (name.isEmpty() || name.equals("/dev/null")) {
            return null;
        }
        Path file = Path.of(name);
        try {
            if (Files.notExists(file)
                    && file.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.createFile(
                        file, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            }
            return file;
        } catch (IOException e) {
            console.printError(new CliException("Keeping no history in " + file, e).getMessage());
            return null;
        }
    }

    /** Collects a message, and hands it to the editor when it is flushed. */
    private static final class AbovePromptStream extends ByteArrayOutputStream {
        private final LineEditor editor;

        AbovePromptStream(LineEditor editor) {
            this.editor = editor;
        }

        @Override
        public void flush() {
            if (size() > 0) {
                editor.printAbove(toString(UTF_8));
                reset();
            }
        }
    }
}
