package io.mortise.client;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.util.Arrays;
import java.util.Objects;

/** What has arrived and is not read yet. It finds lines in its buffer, with no call or lock for each byte. */
final class Inbox extends InputStream {
    private static final int BUFFER_SIZE = 16 * 1024;

    private final Transport transport;
    private final int patienceMillis;
    private final byte[] buffer = new byte[BUFFER_SIZE];
    private int position;
    private int limit;

    Inbox(Transport transport, int patienceMillis) {
        this.transport = transport;
        this.patienceMillis = patienceMillis;
    }

    /** Waits until a byte is there, and returns false if the stream ends instead. */
    boolean await(int timeoutMillis) throws IOException {
        if (position == limit) {
            int count = transport.read(buffer, 0, buffer.length, timeoutMillis);
            position = 0;
            limit = Math.max(count, 0);
        }
        return position < limit;
    }

    /** Returns the next byte, which has to come. */
    int next() throws IOException {
        demand();
        return buffer[position++] & 0xff;
    }

    /** Returns the bytes before the next CRLF, and passes that. */
    Bytes line() throws IOException {
        byte[] line = {};
        int length = 0;
        do {
            demand();
            int start = position;
            while (position < limit && buffer[position] != '\r' && buffer[position] != '\n') {
                position++;
            }
            int count = position - start;
            if (count > line.length - length) {
                if (count > ReplyReader.LONGEST - length) {
                    throw new ProtocolException("A line is longer than 2 GB");
                }
                line = Arrays.copyOf(line, (int) Math.min(2L * length + count, ReplyReader.LONGEST));
            }
            System.arraycopy(buffer, start, line, length, count);
            length += count;
        } while (position == limit);
        Bytes content = Bytes.adopt(length == line.length ? line : Arrays.copyOf(line, length));
        if (next() != '\r' || next() != '\n') {
            throw new ProtocolException("A line does not end in CRLF: " + content);
        }
        return content;
    }

    /** Returns so many bytes. Their array grows as they arrive, so a length that is only declared costs nothing. */
    Bytes exactly(int length) throws IOException {
        byte[] content = new byte[Math.min(length, BUFFER_SIZE)];
        for (int filled = 0; filled < length; ) {
            if (filled == content.length) {
                content = Arrays.copyOf(content, (int) Math.min(4L * filled, length));
            }
            demand();
            filled += read(content, filled, content.length - filled);
        }
        return Bytes.adopt(content);
    }

    private void demand() throws IOException {
        if (!await(patienceMillis)) {
            throw new EOFException("The server closed the connection");
        }
    }

    @Override
    public int read() throws IOException {
        return await(patienceMillis) ? next() : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, target.length);
        if (length == 0) {
            return 0;
        }
        if (position == limit && length >= buffer.length) {
            return transport.read(target, offset, length, patienceMillis);
        }
        if (!await(patienceMillis)) {
            return -1;
        }
        int count = Math.min(length, limit - position);
        System.arraycopy(buffer, position, target, offset, count);
        position += count;
        return count;
    }

    @Override
    public int available() throws IOException {
        return position < limit ? limit - position : transport.available();
    }

    @Override
    public void close() throws IOException {
        transport.close();
    }
}
