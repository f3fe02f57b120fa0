package io.mortise.host;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;

/** Records the bytes that are read, so that a config from standard input can be passed on to the {@link Daemon}. */
final class RecordingInputStream extends InputStream {

    private final InputStream source;
    private final ByteArrayOutputStream recorded = new ByteArrayOutputStream();

    RecordingInputStream(InputStream source) {
        this.source = source;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
        int count = source.read(buffer, offset, length);
        recorded.write(buffer, offset, Math.max(0, count));
        return count;
    }

    byte[] recorded() {
        return recorded.toByteArray();
    }
}
