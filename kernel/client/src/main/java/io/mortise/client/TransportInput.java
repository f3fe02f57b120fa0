package io.mortise.client;

import io.mortise.protocol.InputBuffer;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;

/** The buffered input of a connection. Replies and raw bytes are read from the same buffer. */
final class TransportInput extends InputStream {
    private static final int READ_SIZE = 16 * 1024;

    private final ClientTransport transport;
    private final InputBuffer buffer = InputBuffer.ofStream(this::receive, READ_SIZE);
    private int timeoutMillis;

    TransportInput(ClientTransport transport, int timeoutMillis) {
        this.transport = transport;
        this.timeoutMillis = timeoutMillis;
    }

    InputBuffer buffer() {
        return buffer;
    }

    /** Waits for the next byte, with a timeout of its own, and returns false if the stream ends instead. */
    boolean await(int millis) throws IOException {
        int usual = timeoutMillis;
        timeoutMillis = millis;
        try {
            return buffer.hasMore();
        } finally {
            timeoutMillis = usual;
        }
    }

    @Override
    public int read() throws IOException {
        return buffer.hasMore() ? Byte.toUnsignedInt(buffer.readByte()) : -1;
    }

    @Override
    public int read(byte[] target, int offset, int length) throws IOException {
        Objects.checkFromIndexSize(offset, length, target.length);
        return length == 0 ? 0 : buffer.read(target, offset, length);
    }

    @Override
    public int available() throws IOException {
        return buffer.buffered() > 0 ? buffer.buffered() : transport.available();
    }

    @Override
    public void close() throws IOException {
        transport.close();
    }

    private int receive(byte[] target, int offset, int length) throws IOException {
        return transport.read(target, offset, length, timeoutMillis);
    }
}
