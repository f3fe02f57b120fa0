package io.mortise.host;

import static java.nio.charset.StandardCharsets.UTF_8;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Writes the log to standard output or to a file. The file is opened for each event, so that it may be moved or deleted
 * at any time with no signal. Events from before the settings are known wait until those say where they go.
 */
final class LogOutput extends AppenderBase<ILoggingEvent> {

    private final LogLayout layout = new LogLayout();
    private @Nullable List<ILoggingEvent> early = new ArrayList<>();
    private @Nullable Path file;
    private Level least = Level.INFO;

    synchronized void setLeast(Level level) {
        least = level;
    }

    synchronized void hideExceptionMessagesWhile(BooleanSupplier condition) {
        layout.hideExceptionMessagesWhile(condition);
    }

    /** Fails if the file cannot be written. */
    synchronized void setFile(Path path) throws IOException {
        new FileOutputStream(path.toFile(), true).close();
        file = path;
    }

    synchronized boolean hasFile() {
        return file != null;
    }

    /** Writes the events that have waited, and all later ones as they come. */
    synchronized void release() {
        List<ILoggingEvent> waiting = early == null ? List.of() : early;
        early = null;
        waiting.forEach(this::append);
    }

    @Override
    protected synchronized void append(ILoggingEvent event) {
        if (early != null) {
            early.add(event);
        } else if (event.getLevel().isGreaterOrEqual(least)) {
            write(layout.doLayout(event).getBytes(UTF_8));
        }
    }

    private void write(byte[] text) {
        if (file == null) {
            System.out.writeBytes(text);
            System.out.flush();
            return;
        }
        try (OutputStream output = new FileOutputStream(file.toFile(), true)) {
            output.write(text);
        } catch (IOException diskIsFull) {
            System.err.writeBytes(text);
        }
    }
}
