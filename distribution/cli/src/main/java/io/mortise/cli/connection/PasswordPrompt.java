package io.mortise.cli.connection;

import io.mortise.cli.console.CliException;
import io.mortise.client.ByteString;
import java.io.IOException;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.UserInterruptException;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;

/** Asks for a password at the terminal. Unlike Java's own console, it works while the output goes to a pipe. */
final class PasswordPrompt {
    private PasswordPrompt() {}

    static ByteString ask() {
        try (Terminal terminal = TerminalBuilder.builder()
                .systemOutput(TerminalBuilder.SystemOutput.SysErrOrSysOut)
                .graphemeCluster(false)
                .dumb(true)
                .build()) {
            LineReader reader = LineReaderBuilder.builder()
                    .terminal(terminal)
                    .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                    .build();
            return ByteString.of(reader.readLine("Please input password: ", '*'));
        } catch (UserInterruptException | EndOfFileException e) {
            throw new CliException("No password was given");
        } catch (IOException e) {
            throw new CliException("Cannot use the terminal", e);
        }
    }
}
