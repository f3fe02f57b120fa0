package io.mortise.core.connection;

import static java.util.Objects.requireNonNull;

import io.mortise.core.command.Request;
import io.mortise.core.command.RequestResolver;
import io.mortise.core.execution.KeyPrefetcher;
import io.mortise.protocol.ProtocolException;
import io.mortise.protocol.RequestReader;
import org.jspecify.annotations.Nullable;

/**
 * One connection's requests that have not replied yet. Only the next few are parsed. The rest wait as bytes, which take
 * a fraction of the memory, and are parsed while the data that they need is still in the processor's cache.
 */
final class RequestQueue {

    /** A read of this size is taken in two steps, so that a large argument in it gets a buffer of its size at once. */
    private static final int LARGE_READ = 128 << 10;

    private static final int HEADERS = 1 << 10;

    private final RequestReader reader;
    private final RequestResolver resolver;
    private @Nullable Request head;
    private @Nullable Request tail;
    private int parsedCount;
    private @Nullable String error;

    RequestQueue(RequestReader reader, RequestResolver resolver) {
        this.resolver = resolver;
        this.reader = reader;
    }

    void append(RequestReader.Source source, int length) {
        for (int rest = length; rest > 0 && error == null; ) {
            boolean mayStartLargeRequest = rest == length && length >= LARGE_READ && reader.isEmpty();
            rest -= reader.append(source, mayStartLargeRequest ? HEADERS : rest);
            if (rest > 0) {
                parseAhead();
            }
        }
    }

    /** The oldest request, or null if no whole one has arrived. Those after it are linked by {@link Request#next()}. */
    @Nullable
    Request first() {
        if (head == null) {
            parseAhead();
        }
        return head;
    }

    /** Parses a few more requests. That also tells the start of one large request from a backlog of many. */
    void parseAhead() {
        if (reader.needsInput()) {
            return;
        }
        Request first = head;
        Request last = tail;
        try {
            for (int[] bounds;
                    error == null && parsedCount < KeyPrefetcher.WINDOW && (bounds = reader.next()) != null; ) {
                Request request = resolver.newRequest(reader.array(), bounds);
                if (last == null) {
                    first = request;
                } else {
                    last.setNext(request);
                }
                last = request;
                parsedCount++;
            }
        } catch (ProtocolException e) {
            fail(e.getMessage());
        }
        head = first;
        tail = last;
    }

    /** Drops the requests before that one; with null, all that have been parsed. */
    @SuppressWarnings("ReferenceEquality")
    void removeBefore(@Nullable Request next) {
        if (next == null) {
            tail = null;
            parsedCount = 0;
        }
        for (Request done = head; next != null && done != next; parsedCount--) {
            done = requireNonNull(done).next();
        }
        head = next;
    }

    /** The bytes of the requests that could run, if nothing held them up. */
    long backlog() {
        long bytes = reader.unparsedBytes();
        for (Request request = head; request != null; request = request.next()) {
            bytes += request.size();
        }
        return bytes;
    }

    /** The bytes that have arrived and have not been looked at. */
    int unparsedBytes() {
        return reader.unparsedBytes();
    }

    /** About how much memory is kept for a request whose rest has not arrived. */
    long incompleteBytes() {
        return reader.incompleteBytes();
    }

    /** Ends the input if the request that is arriving is too large for a client that has not authenticated. */
    void requireSmallRequest() {
        try {
            reader.requireSmallRequest();
        } catch (ProtocolException e) {
            fail(e.getMessage());
        }
    }

    /** Takes no more input. The error is the client's last reply, after those to the requests that have been parsed. */
    void fail(String reply) {
        error = reply;
        reader.clear();
    }

    /** The error with which the input has ended, or null. */
    @Nullable
    String error() {
        return error;
    }

    void clear() {
        removeBefore(null);
        reader.clear();
    }
}
