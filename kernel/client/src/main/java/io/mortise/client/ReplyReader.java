package io.mortise.client;

import io.mortise.client.Reply.Absent;
import io.mortise.client.Reply.Aggregate;
import io.mortise.client.Reply.Scalar;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;

/** Decodes RESP2 and RESP3 replies. It is strict: sloppy framing is an error. */
final class ReplyReader {
    private final InputStream input;

    ReplyReader(InputStream input) {
        this.input = input;
    }

    Reply read() throws IOException {
        int marker = next();
        Bytes line = line();
        if (marker == '_' && line.length() == 0) {
            return Absent.NULL;
        }
        if ((marker == '$' || marker == '*') && line.text().equals("-1")) {
            return marker == '$' ? Absent.NIL : Absent.NIL_ARRAY;
        }
        for (Scalar.Kind kind : Scalar.Kind.values()) {
            if (kind.marker == marker) {
                return new Scalar(kind, kind.hasLength() ? payload(length(line)) : line);
            }
        }
        for (Aggregate.Kind kind : Aggregate.Kind.values()) {
            if (kind.marker == marker) {
                return new Aggregate(kind, elements(length(line) * (kind == Aggregate.Kind.MAP ? 2 : 1)));
            }
        }
        throw new ProtocolException("Not the start of a reply: " + (char) marker + line.escaped());
    }

    private List<Reply> elements(int count) throws IOException {
        List<Reply> elements = new ArrayList<>();
        while (elements.size() < count) {
            elements.add(read());
        }
        return elements;
    }

    private Bytes payload(int length) throws IOException {
        byte[] payload = input.readNBytes(length);
        if (line().length() > 0) {
            throw new ProtocolException("A string is longer than its declared " + length + " bytes");
        }
        return Bytes.of(payload);
    }

    private static int length(Bytes line) throws ProtocolException {
        if (!line.text().matches("0|[1-9]\\d{0,8}")) {
            throw new ProtocolException("Not a length: " + line);
        }
        return Integer.parseInt(line.text());
    }

    private Bytes line() throws IOException {
        ByteArrayOutputStream line = new ByteArrayOutputStream();
        int each = next();
        for (; each != '\r' && each != '\n'; each = next()) {
            line.write(each);
        }
        Bytes content = Bytes.of(line.toByteArray());
        if (each != '\r' || next() != '\n') {
            throw new ProtocolException("A line does not end in CRLF: " + content);
        }
        return content;
    }

    private int next() throws IOException {
        int each = input.read();
        if (each < 0) {
            throw new EOFException("The server closed the connection");
        }
        return each;
    }
}
