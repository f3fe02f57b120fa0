package io.mortise.client;

import java.io.Closeable;
import java.io.IOException;
import java.net.SocketTimeoutException;

/** A connected stream of bytes. One thread may read while another writes, and any thread may close it. */
interface ClientTransport extends Closeable {
    /**
     * Reads at least one byte, and returns how many, or -1 at the end.
     *
     * @param timeoutMillis zero for no limit
     * @throws SocketTimeoutException if nothing arrives in time
     */
    int read(byte[] target, int offset, int length, int timeoutMillis) throws IOException;

    /** Returns a number of bytes that can surely be read without waiting. */
    int available() throws IOException;

    void write(byte[] bytes) throws IOException;
}
