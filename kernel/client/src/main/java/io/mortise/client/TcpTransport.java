package io.mortise.client;

import java.io.IOException;
import java.net.Socket;

/** A TCP connection, plain or with TLS. */
record TcpTransport(Socket socket) implements ClientTransport {
    @Override
    public int read(byte[] target, int offset, int length, int timeoutMillis) throws IOException {
        socket.setSoTimeout(timeoutMillis);
        return socket.getInputStream().read(target, offset, length);
    }

    @Override
    public int available() throws IOException {
        return socket.getInputStream().available();
    }

    @Override
    public void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
