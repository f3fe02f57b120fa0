package io.mortise.replication;

import io.mortise.api.bytes.Bytes;
import io.mortise.protocol.InputBuffer;
import io.mortise.protocol.MalformedRespException;
import io.mortise.protocol.RespReader;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Reads what a primary sends: lines, an RDB file, and requests together with their exact bytes. All views stay valid.
 */
final class PrimaryInput {

    private static final int READ_SIZE = 128 << 10;
    private static final int LONGEST_LINE = 4096;

    private final InputBuffer input;
    private final RespReader reader;

    /** The source must throw at the end of the stream. */
    PrimaryInput(InputBuffer.Source source) {
        input = InputBuffer.ofStream(source, READ_SIZE);
        reader = new RespReader(input);
    }

    /** The next line that is not empty, without its end. */
    String line() throws IOException {
        String line = "";
        while (line.isEmpty()) {
            Bytes whole = input.readLine(LONGEST_LINE);
            if (whole == null) {
                throw protocolError("a line is too long");
            }
            line = whole.toString().strip();
        }
        return line;
    }

    Bytes bytes(int length) throws IOException {
        return input.readBytes(length);
    }

    RawRequest request() throws IOException {
        try {
            input.mark();
            return new RawRequest(reader.readCommand(), input.takeSinceMark());
        } catch (MalformedRespException e) {
            throw protocolError(e.getMessage());
        }
    }

    /** Takes at least one byte. */
    int read(ByteBuffer target, int most) throws IOException {
        int length = input.read(
                target.array(), target.arrayOffset() + target.position(), Math.min(most, target.remaining()));
        target.position(target.position() + length);
        return length;
    }

    /** Gives back the last bytes that were {@linkplain #read read}. */
    void unread(Bytes bytes) {
        input.unread(bytes);
    }

    private static IOException protocolError(String fault) {
        return new IOException("the primary breaks the protocol: " + fault);
    }

    /** A request, and the bytes in which it came. */
    record RawRequest(List<Bytes> arguments, Bytes raw) {}
}
