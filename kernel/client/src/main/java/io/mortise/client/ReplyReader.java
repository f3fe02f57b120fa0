package io.mortise.client;

import io.mortise.client.Reply.Absent;
import io.mortise.client.Reply.Aggregate;
import io.mortise.client.Reply.Attributed;
import io.mortise.client.Reply.Scalar;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;

/**
 * Decodes RESP2 and RESP3 replies. It is strict: sloppy framing is an error. Memory follows the bytes that arrive, never
 * a declared length, and nesting is limited so that no reply can overflow the stack.
 */
final class ReplyReader {
    static final int LONGEST = Integer.MAX_VALUE - 8;
    static final int DEEPEST = 1024;

    private static final Bytes MINUS_ONE = Bytes.of("-1");
    private static final List<Scalar.Kind> SCALARS = List.of(Scalar.Kind.values());
    private static final List<Aggregate.Kind> AGGREGATES = List.of(Aggregate.Kind.values());

    private final Inbox input;

    ReplyReader(Inbox input) {
        this.input = input;
    }

    Reply read() throws IOException {
        return read(0);
    }

    private Reply read(int depth) throws IOException {
        if (depth > DEEPEST) {
            throw new ProtocolException("A reply is nested more than " + DEEPEST + " deep");
        }
        int marker = input.next();
        Bytes line = input.line();
        if (marker == '_' && line.length() == 0) {
            return Absent.NULL;
        }
        if ((marker == '$' || marker == '*') && line.equals(MINUS_ONE)) {
            return marker == '$' ? Absent.NIL : Absent.NIL_ARRAY;
        }
        if (marker == '|') {
            return new Attributed(aggregate(Aggregate.Kind.MAP, line, depth), read(depth + 1));
        }
        for (Scalar.Kind kind : SCALARS) {
            if (kind.marker == marker) {
                return new Scalar(kind, kind.hasLength() ? payload(length(line)) : line);
            }
        }
        for (Aggregate.Kind kind : AGGREGATES) {
            if (kind.marker == marker) {
                return aggregate(kind, line, depth);
            }
        }
        throw new ProtocolException("Not the start of a reply: "
                + Bytes.of(new byte[] {(byte) marker}).escaped() + line.escaped());
    }

    private Aggregate aggregate(Aggregate.Kind kind, Bytes header, int depth) throws IOException {
        long count = length(header) * (kind == Aggregate.Kind.MAP ? 2L : 1L);
        List<Reply> elements = new ArrayList<>();
        while (elements.size() < count) {
            elements.add(read(depth + 1));
        }
        return new Aggregate(kind, elements);
    }

    private Bytes payload(int length) throws IOException {
        Bytes payload = input.exactly(length);
        if (input.next() != '\r' || input.next() != '\n') {
            throw new ProtocolException("A string is longer than its declared " + length + " bytes");
        }
        return payload;
    }

    private static int length(Bytes line) throws ProtocolException {
        byte[] digits = line.shared();
        boolean valid = digits.length == 1 || (digits.length > 1 && digits[0] != '0');
        long length = 0;
        for (int index = 0; valid && index < digits.length; index++) {
            length = length * 10 + (digits[index] - '0');
            valid = digits[index] >= '0' && digits[index] <= '9' && length <= LONGEST;
        }
        if (!valid) {
            throw new ProtocolException("Not a length: " + line);
        }
        return (int) length;
    }
}
