package io.mortise.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.cli.console.Console;
import io.mortise.cli.console.ProgramArguments;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;

/** Runs {@link Cli} on this process's streams. */
public final class Main {
    private static final int BUFFER_SIZE = 64 * 1024;

    private Main() {}

    @SuppressWarnings("SystemConsoleNull") // Only Java 22 to 24 have a console without a terminal.
    public static void main(String[] arguments) throws IOException {
        // Java can only tell whether both streams are a terminal, so a launcher that knows better names each.
        String named = System.getProperty("mortise.terminals");
        String terminals = named != null ? named : System.console() != null ? "in,out" : "";
        PrintStream out = new PrintStream(
                new BufferedOutputStream(new FileOutputStream(FileDescriptor.out), BUFFER_SIZE), false, UTF_8);
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, UTF_8);
        Console console =
                new Console(System.in, out, err, terminals.contains("in"), terminals.contains("out"), System.getenv());
        Runtime.getRuntime().addShutdownHook(new Thread(console.exitActions()::runAll));
        System.exit(Cli.run(ProgramArguments.ofThisProcess(arguments), console));
    }
}
