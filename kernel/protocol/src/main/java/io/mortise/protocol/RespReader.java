package io.mortise.protocol;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Words;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads the RESP that a server has written: replies, and the commands in an AOF or a replication stream. It waits for
 * its input, and it is strict. A wrong byte is a {@link MalformedRespException}, and an input that ends within a value is
 * an {@link EOFException}.
 *
 * <p>A reply is read one value at a time, so that each caller builds its own model of it:
 *
 * <pre>{@code
 * RespType type = reader.next();
 * if (type.isAggregate()) {
 *     // reader.count() elements or pairs follow, and next() reads each
 * } else {
 *     Bytes content = reader.content();
 * }
 * }</pre>
 */
public final class RespReader {
    private static final int INITIAL_ARGUMENTS = 16;
    private static final int MAX_QUOTED = 200;
    private static final Bytes MINUS_ONE = Bytes.of("-1");

    private final InputBuffer input;
    private RespType type = RespType.NULL;
    private Bytes line = Bytes.EMPTY;
    private int length;

    /** Creates a reader. Between values, the caller may read other data from the same input. */
    public RespReader(InputBuffer input) {
        this.input = input;
    }

    /** Reads a command, which is an array of at least one bulk string. The arguments are views of the input's buffer. */
    public List<Bytes> readCommand() throws IOException {
        expect('*');
        int count = readLength();
        if (count == 0) {
            throw new MalformedRespException(input.offset(), "a command has no words");
        }
        List<Bytes> arguments = new ArrayList<>(Math.min(count, INITIAL_ARGUMENTS));
        for (int index = 0; index < count; index++) {
            expect('$');
            arguments.add(input.readBytes(readLength()));
            expectLineEnd();
        }
        return arguments;
    }

    /** Reads the first line of the next value. After a {@linkplain RespType#isBulk() bulk} type, read its content. */
    public RespType next() throws IOException {
        long start = input.offset();
        byte marker = input.readByte();
        RespType marked = RespType.withMarker(marker);
        line = Bytes.EMPTY;
        if (marked == null) {
            throw notAReply(start, marker, readLine());
        }
        type = marked;
        if (!type.isBulk() && !type.isAggregate()) {
            line = readLine();
            if (type == RespType.NULL && !line.isEmpty()) {
                throw notAReply(start, marker, line);
            }
        } else if ((type == RespType.BULK || type == RespType.ARRAY) && input.peek() == '-') {
            if (!readLine().equals(MINUS_ONE)) {
                throw invalidLength(start + 1);
            }
            type = type == RespType.BULK ? RespType.NIL : RespType.NIL_ARRAY;
        } else if (input.peek() == '0' && input.peek(2).at(1) != '\r') { // A reply's lengths have no leading zeros.
            throw invalidLength(start + 2);
        } else {
            length = readLength();
        }
        return type;
    }

    /** The number of elements in the aggregate that {@link #next()} has begun. A map and attributes count pairs. */
    public int count() {
        return length;
    }

    /** Reads the content of the value that {@link #next()} has begun, as a view. Nulls and aggregates have none. */
    public Bytes content() throws IOException {
        if (!type.isBulk()) {
            return line;
        }
        Bytes content = input.readBytes(length);
        expectLineEnd();
        return content;
    }

    /** Like {@link #content()}, but returns a new array, and copies a long string less often than a copy of the view. */
    public byte[] contentAsArray() throws IOException {
        if (!type.isBulk()) {
            return line.toArray();
        }
        byte[] content = input.readArray(length);
        expectLineEnd();
        return content;
    }

    /** Reads digits and a line end, and fails at the first wrong byte, so that damage is not taken for a cut. */
    private int readLength() throws IOException {
        long value = 0;
        do {
            int digit = input.readByte() - '0';
            value = value * 10 + digit;
            if (digit < 0 || digit > 9 || value > InputBuffer.MAX_LENGTH) {
                throw invalidLength(input.offset() - 1);
            }
        } while (input.peek() != '\r');
        expectLineEnd();
        return (int) value;
    }

    private Bytes readLine() throws IOException {
        long start = input.offset();
        Bytes whole = input.readLine(InputBuffer.MAX_LENGTH);
        if (whole == null) {
            throw new MalformedRespException(start, "A line is longer than 2 GB");
        }
        int end = whole.indexOf('\r', 0);
        if (end < 0 || end != whole.length() - 2) {
            throw new MalformedRespException(start, "A line does not end in CRLF: " + quote(whole));
        }
        return whole.slice(0, end);
    }

    private void expectLineEnd() throws IOException {
        expect('\r');
        expect('\n');
    }

    private void expect(char expected) throws IOException {
        byte found = input.readByte();
        if (found != expected) {
            throw new MalformedRespException(
                    input.offset() - 1, "found the byte 0x%02x where 0x%02x belongs".formatted(found, (int) expected));
        }
    }

    private static MalformedRespException invalidLength(long offset) {
        return new MalformedRespException(offset, "a length is not a valid number");
    }

    private static MalformedRespException notAReply(long offset, byte marker, Bytes rest) {
        byte[] whole = new byte[1 + rest.length()];
        whole[0] = marker;
        rest.copyTo(whole, 1);
        return new MalformedRespException(offset, "Not the start of a reply: " + quote(Bytes.wrap(whole)));
    }

    private static String quote(Bytes text) {
        return Words.quote(text.slice(0, Math.min(text.length(), MAX_QUOTED)));
    }
}
