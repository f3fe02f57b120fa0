package io.mortise.cli.shell;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Shows a subscriber's messages while another thread waits for the user's next line. */
final class MessagePrinter {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(50);

    private MessagePrinter() {}

    /** Returns the line when it comes. If the connection fails first, so does this. */
    static <T> T until(Supplier<T> nextLine, CliSession session, ReplyDisplay display) {
        CompletableFuture<T> line = new CompletableFuture<>();
        Thread reader = new Thread(() -> line.completeAsync(nextLine, Runnable::run), "input");
        reader.setDaemon(true);
        reader.start();
        try {
            while (!line.isDone()) {
                session.listen(POLL_INTERVAL, display);
            }
            return line.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        } finally {
            if (!line.isDone()
                    && display.console().readsTerminal()
                    && display.console().writesTerminal()) {
                // The editor is needed for the next prompt.
                reader.interrupt();
                line.exceptionally(interruption -> null).join();
            }
        }
    }
}
