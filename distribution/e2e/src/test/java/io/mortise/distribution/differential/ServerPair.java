package io.mortise.distribution.differential;

import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.testkit.ServerProcess;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Stream;

/** A connection to the reference and one to Mortise, which get the same requests. */
final class ServerPair implements AutoCloseable {
    /** A request, with the reference's reply and Mortise's. */
    record Exchange(Request request, Reply expected, Reply actual) {
        /** Returns this exchange if its replies agree, and throws a {@link ReplyMismatch} if not. */
        Exchange verify(Comparison comparison) {
            if (expected.equals(actual)
                    || (!expected.isError() && !actual.isError() && comparison.agree(expected, actual))) {
                return this;
            }
            throw new ReplyMismatch(request, expected.toString(), actual.toString());
        }
    }

    /** What the reference, and Mortise, had sent that was not read yet. */
    record Backlog(List<Reply> expected, List<Reply> actual) {}

    private static final Request MARKER = Request.of("PING", "end-of-backlog");

    private final RespClient reference;
    private final RespClient mortise;

    ServerPair(ServerProcess reference, ServerProcess mortise) {
        this.reference = reference.connect();
        this.mortise = mortise.connect();
    }

    Exchange exchange(Request request) {
        send(request);
        Reply expected = read(reference, request, "the reference");
        return new Exchange(request, expected, read(mortise, request, "Mortise"));
    }

    void send(Request request) {
        reference.send(request);
        mortise.send(request);
    }

    /** Reads all replies and messages up to now. */
    Backlog drain() {
        send(MARKER);
        return new Backlog(readToMarker(reference), readToMarker(mortise));
    }

    private static List<Reply> readToMarker(RespClient client) {
        return Stream.generate(client::read)
                .takeWhile(reply -> !reply.leaves().contains(MARKER.argument(1)))
                .toList();
    }

    /** Sends the words to both, and returns the reference's reply if Mortise's agrees with it. */
    Reply compare(Comparison comparison, Object... words) {
        return exchange(Request.of(words)).verify(comparison).expected();
    }

    /** Sends both a request that has to work. */
    void require(Object... words) {
        reference.require(words);
        mortise.require(words);
    }

    void requireOfReference(Request request) {
        reference.require(request.arguments());
    }

    private static Reply read(RespClient client, Request request, String server) {
        try {
            return client.read();
        } catch (UncheckedIOException e) {
            throw new ReplyMismatch(request, "a reply", "none from " + server + ": " + e.getMessage());
        }
    }

    @Override
    public void close() {
        reference.close();
        mortise.close();
    }
}
