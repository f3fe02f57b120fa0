package io.mortise.cli;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.mortise.cli.console.CliException;
import io.mortise.cli.console.Console;
import io.mortise.client.ByteString;
import io.mortise.client.Reply;
import io.mortise.client.Reply.Aggregate;
import io.mortise.client.Reply.Scalar;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * {@code --pipe}: one thread sends the input unparsed, while another counts the replies, so neither side's buffers can
 * fill up for good. The number of requests is unknown, so an {@code ECHO} of a random text marks the last reply.
 */
final class PipeMode {
    private static final int CHUNK_SIZE = 64 * 1024;
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    private final RespClient client;
    private final Console console;
    private final Duration timeout;
    private final ByteString marker = ByteString.of(UUID.randomUUID().toString());

    private volatile boolean allRead;
    private volatile @Nullable CliException inputFailure;
    private long replies;
    private long errors;

    PipeMode(RespClient client, Console console, Duration timeout) {
        this.client = client;
        this.console = console;
        this.timeout = timeout;
    }

    /** Returns whether every request was answered, and none with an error. */
    boolean run() {
        Thread sender = new Thread(this::send, "sender");
        sender.setDaemon(true);
        sender.start();
        try {
            for (Reply reply = next(); !isLast(reply); reply = next()) {
                count(reply);
            }
            console.printLine("Last reply received from server.");
            return errors == 0;
        } finally {
            console.printLine("errors: " + errors + ", replies: " + replies);
        }
    }

    private void send() {
        try {
            byte[] chunk = new byte[CHUNK_SIZE];
            for (int count; (count = console.in().read(chunk)) >= 0; ) {
                client.sendRaw(count == chunk.length ? chunk : Arrays.copyOf(chunk, count));
            }
            console.out().print("All data transferred. Waiting for the last reply...\n");
            console.out().flush();
            allRead = true;
            // The input's last line may lack its end.
            client.sendRaw("\r\n".getBytes(US_ASCII));
            client.send(Request.of("ECHO", marker));
        } catch (IOException e) {
            inputFailure = new CliException("Cannot read standard input", e);
        } catch (UncheckedIOException broken) {
            // The other thread reads what the server said before it hung up, and reports that.
        }
    }

    private Reply next() {
        Duration silence = Duration.ZERO;
        while (timeout.isZero() || silence.compareTo(timeout) < 0) {
            Optional<Reply> reply = client.poll(POLL_INTERVAL);
            if (reply.isPresent()) {
                return reply.get();
            }
            CliException failure = inputFailure;
            if (failure != null) {
                throw failure;
            }
            silence = allRead ? silence.plus(POLL_INTERVAL) : silence;
        }
        throw new CliException("No replies for " + timeout.toSeconds() + " seconds: exiting.");
    }

    private boolean isLast(Reply reply) {
        return reply instanceof Scalar scalar && scalar.bytes().equals(marker);
    }

    private void count(Reply reply) {
        if (reply instanceof Aggregate aggregate && aggregate.kind() == Aggregate.Kind.PUSH) {
            return;
        }
        replies++;
        if (reply.isError()) {
            errors++;
            console.printError(reply.text());
        }
    }
}
