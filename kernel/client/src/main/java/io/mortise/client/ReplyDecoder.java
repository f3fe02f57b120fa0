package io.mortise.client;

import io.mortise.client.Reply.Absent;
import io.mortise.client.Reply.Aggregate;
import io.mortise.client.Reply.Attributed;
import io.mortise.client.Reply.Scalar;
import io.mortise.protocol.InputBuffer;
import io.mortise.protocol.RespReader;
import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;

/** Builds a {@link Reply} from the values of a {@link RespReader}. Nesting is limited, so no reply overflows the stack. */
final class ReplyDecoder {
    static final int MAX_DEPTH = 1024;

    private final RespReader reader;

    ReplyDecoder(InputBuffer input) {
        reader = new RespReader(input);
    }

    Reply read() throws IOException {
        try {
            return read(0);
        } catch (EOFException e) {
            throw new EOFException("The server closed the connection");
        }
    }

    private Reply read(int depth) throws IOException {
        if (depth > MAX_DEPTH) {
            throw new ProtocolException("A reply is nested more than " + MAX_DEPTH + " deep");
        }
        return switch (reader.next()) {
            case NULL -> Absent.NULL;
            case NIL -> Absent.NIL;
            case NIL_ARRAY -> Absent.NIL_ARRAY;
            case STATUS -> scalar(Scalar.Kind.STATUS);
            case ERROR -> scalar(Scalar.Kind.ERROR);
            case INTEGER -> scalar(Scalar.Kind.INTEGER);
            case DOUBLE -> scalar(Scalar.Kind.DOUBLE);
            case BOOLEAN -> scalar(Scalar.Kind.BOOLEAN);
            case BIG_NUMBER -> scalar(Scalar.Kind.BIG_NUMBER);
            case BULK -> scalar(Scalar.Kind.BULK);
            case VERBATIM -> scalar(Scalar.Kind.VERBATIM);
            case BULK_ERROR -> scalar(Scalar.Kind.BULK_ERROR);
            case ARRAY -> aggregate(Aggregate.Kind.ARRAY, depth);
            case MAP -> aggregate(Aggregate.Kind.MAP, depth);
            case SET -> aggregate(Aggregate.Kind.SET, depth);
            case PUSH -> aggregate(Aggregate.Kind.PUSH, depth);
            case ATTRIBUTES -> new Attributed(aggregate(Aggregate.Kind.MAP, depth), read(depth + 1));
        };
    }

    private Scalar scalar(Scalar.Kind kind) throws IOException {
        return new Scalar(kind, ByteString.adopt(reader.contentAsArray()));
    }

    private Aggregate aggregate(Aggregate.Kind kind, int depth) throws IOException {
        long count = reader.count() * (kind == Aggregate.Kind.MAP ? 2L : 1L);
        List<Reply> elements = new ArrayList<>();
        while (elements.size() < count) {
            elements.add(read(depth + 1));
        }
        return new Aggregate(kind, elements);
    }
}
