package io.mortise.cli.console;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The standard streams and the environment. They are passed in, so that tests can run the program in their own process.
 */
public record Console(
        InputStream in,
        PrintStream out,
        PrintStream err,
        boolean readsTerminal,
        boolean writesTerminal,
        Map<String, String> environment,
        ExitActions exitActions) {

    public Console(
            InputStream in,
            PrintStream out,
            PrintStream err,
            boolean readsTerminal,
            boolean writesTerminal,
            Map<String, String> environment) {
        this(in, out, err, readsTerminal, writesTerminal, environment, new ExitActions());
    }

    /** Nobody reads the output any more, as after {@code | head}. The program then exits silently. */
    public static final class OutputClosed extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Prints a line at once. */
    public void printLine(String line) {
        print(line + "\n");
    }

    /** Prints text at once. */
    public void print(String text) {
        out.print(text);
        flush();
    }

    /** Prints a line on standard error, after all that was printed before. */
    public void printError(@Nullable String line) {
        out.flush();
        err.print(line + "\n");
        err.flush();
    }

    /** Flushes {@link #out}. */
    public void flush() {
        if (out.checkError()) {
            throw new OutputClosed();
        }
    }

    /** Returns the next line of input without its end, or null if there is no more. */
    public byte @Nullable [] readLine() {
        try {
            ByteArrayOutputStream line = new ByteArrayOutputStream();
            int next;
            while ((next = in.read()) >= 0 && next != '\n') {
                line.write(next);
            }
            return next < 0 && line.size() == 0 ? null : line.toByteArray();
        } catch (IOException e) {
            throw new CliException("Cannot read standard input", e);
        }
    }

    /** Returns the rest of the input. */
    public byte[] readAll() {
        try {
            return in.readAllBytes();
        } catch (IOException e) {
            throw new CliException("Cannot read standard input", e);
        }
    }

    /** Sleeps. */
    public static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis(), time.toNanosPart() % 1_000_000);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CliException("Interrupted");
        }
    }
}
