package io.mortise.replication;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.protocol.InputBuffer;
import io.mortise.protocol.RespReader;
import io.mortise.protocol.RespType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Requests from the primary that are applied in one atomic step. A transaction is added only when it is complete. */
final class ReplicatedBatch {

    private final List<List<Bytes>> requests = new ArrayList<>();
    private final List<Bytes> pieces = new ArrayList<>();
    private final List<PrimaryInput.RawRequest> transaction = new ArrayList<>();
    private boolean asksForAcknowledgement;
    private long leaseMillis = -1;

    void add(PrimaryInput.RawRequest request) {
        Bytes name = request.arguments().get(0);
        if (transaction.isEmpty() && !name.is("MULTI")) {
            accept(request);
            return;
        }
        transaction.add(request);
        if (name.is("EXEC")) {
            transaction.forEach(this::accept);
            transaction.clear();
        }
    }

    boolean isEmpty() {
        return pieces.isEmpty();
    }

    /** The requests to run: all except {@code PING} and {@code REPLCONF}. */
    List<List<Bytes>> requests() {
        return requests;
    }

    /** The exact bytes of all the requests, including those that are not run. */
    List<Bytes> pieces() {
        return pieces;
    }

    boolean asksForAcknowledgement() {
        return asksForAcknowledgement;
    }

    /** The length of the last {@link PrimaryLease} that the batch asks for, or -1. */
    long leaseMillis() {
        return leaseMillis;
    }

    /** Empties the batch, but keeps an incomplete transaction. */
    void clear() {
        requests.clear();
        pieces.clear();
        asksForAcknowledgement = false;
        leaseMillis = -1;
    }

    /** The first error in a RESP2 reply, at any depth, or null. */
    static @Nullable Bytes errorIn(Bytes reply) {
        InputBuffer input = InputBuffer.of(reply);
        RespReader reader = new RespReader(input);
        try {
            while (input.hasMore()) {
                RespType type = reader.next();
                Bytes content = reader.content();
                if (type == RespType.ERROR) {
                    return content;
                }
            }
            return null;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void accept(PrimaryInput.RawRequest request) {
        Bytes name = request.arguments().get(0);
        if (name.is("REPLCONF")) {
            asksForAcknowledgement = true;
            leaseMillis =
                    Numbers.parseOr(request.arguments().get(request.arguments().size() - 1), leaseMillis);
        } else if (!name.is("PING")) {
            requests.add(request.arguments());
        }
        Bytes raw = request.raw();
        Bytes last = pieces.isEmpty() ? Bytes.EMPTY : pieces.get(pieces.size() - 1);
        if (last.array() == raw.array() && last.offset() + last.length() == raw.offset()) {
            pieces.set(pieces.size() - 1, Bytes.wrap(last.array(), last.offset(), last.length() + raw.length()));
        } else {
            pieces.add(raw);
        }
    }
}
