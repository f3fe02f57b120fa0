package io.mortise.distribution.cli;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.mortise.cli.Cli;
import io.mortise.cli.console.Console;
import io.mortise.cli.console.ProgramArguments;
import io.mortise.client.ByteString;
import io.mortise.client.Request;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * How a run of a command-line program ended. In input and output, each character stands for one byte. Arguments are as
 * {@link Request#of} takes them.
 */
public record ProgramResult(int status, String out, String err) {
    /** Runs {@code mortise-cli} in this process. */
    public static ProgramResult ofMortiseCli(String input, Object... arguments) {
        return ofMortiseCli(
                Map.of(), new ByteArrayInputStream(input.getBytes(ISO_8859_1)), new ByteArrayOutputStream(), arguments);
    }

    static ProgramResult ofMortiseCli(
            Map<String, String> environment, InputStream input, OutputStream out, Object... arguments) {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Console console = new Console(
                input,
                new PrintStream(out, false, UTF_8),
                new PrintStream(err, false, UTF_8),
                false,
                false,
                environment);
        int status = Cli.run(ProgramArguments.of(texts(arguments)), console);
        return new ProgramResult(
                status,
                out instanceof ByteArrayOutputStream bytes ? bytes.toString(ISO_8859_1) : "",
                err.toString(ISO_8859_1));
    }

    /** Runs a program, whose name is the first word. */
    public static ProgramResult ofProgram(String input, Object... command) {
        try {
            Path in = Files.writeString(Files.createTempFile("input", null), input, ISO_8859_1);
            Path out = Files.createTempFile("output", null);
            Path err = Files.createTempFile("errors", null);
            ProcessBuilder builder = new ProcessBuilder(texts(command))
                    .redirectInput(in.toFile())
                    .redirectOutput(out.toFile())
                    .redirectError(err.toFile());
            builder.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "REDISCLI_AUTH"));
            Process process = builder.start();
            try {
                Process ended = process.onExit().orTimeout(2, TimeUnit.MINUTES).join();
                return new ProgramResult(
                        ended.exitValue(), Files.readString(out, ISO_8859_1), Files.readString(err, ISO_8859_1));
            } finally {
                process.destroyForcibly();
                for (Path file : List.of(in, out, err)) {
                    Files.delete(file);
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the output, and fails unless the status is 0. */
    public String success() {
        assertThat(status).as("the status after %s%s", out, err).isZero();
        return out;
    }

    /** Returns all that was printed, and fails unless the status is 1. */
    public String failure() {
        assertThat(status).as("the status after %s%s", out, err).isOne();
        return out + err;
    }

    private static List<String> texts(Object... words) {
        return Request.of(words).arguments().stream().map(ByteString::text).toList();
    }
}
