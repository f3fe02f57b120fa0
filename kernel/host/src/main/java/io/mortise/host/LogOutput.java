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
 * Writes the log to standard output or to a file. The file is opened for each event, so it can be rotated without a
 * signal. Events are buffered until the settings have been read, because those say where the log goes.
 */
final class LogOutput extends AppenderBase<ILoggingEvent> {

    private final LogLayout layout = new LogLayout();
    private @Nullable List<ILoggingEvent> buffered = new ArrayList<>();
    private @Nullable Path file;
    private Level threshold = Level.INFO;

    synchronized void setThreshold(Level level) {
        threshold = level;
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

    /** Writes the buffered events, and stops buffering. */
    synchronized void release() {
        List<ILoggingEvent> waiting = buffered == null ? List.of() : buffered;
        buffered = null;
        waiting.forEach(this::append);
    }

    @Override
    protected synchronized void append(ILoggingEvent event) {
        if (buffered != null) {
            buffered.add(event);
        } else if (event.getLevel().isGreaterOrEqual(threshold)) {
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
