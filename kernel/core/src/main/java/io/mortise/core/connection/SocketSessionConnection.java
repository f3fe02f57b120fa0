package io.mortise.core.connection;

import io.mortise.core.frontend.ClientSocket;
import io.mortise.core.session.SessionConnection;

/** Lets a session reach its socket, and its connection on that connection's own thread. */
final class SocketSessionConnection implements SessionConnection {

    private final ClientSocket socket;
    private final EventLoop loop;
    private volatile Runnable send = () -> {};
    private volatile Runnable close = () -> {};

    SocketSessionConnection(ClientSocket socket, EventLoop loop) {
        this.socket = socket;
        this.loop = loop;
    }

    /** Names what sends and what closes. Those need the session, so they cannot be given before it exists. */
    void bind(Runnable sender, Runnable closer) {
        send = sender;
        close = closer;
    }

    @Override
    public String remoteAddress() {
        return socket.remoteAddress();
    }

    @Override
    public String localAddress() {
        return socket.localAddress();
    }

    @Override
    public int descriptor() {
        return socket.descriptor();
    }

    @Override
    public long pendingOutput() {
        return socket.pendingOutput();
    }

    @Override
    public void sendSoon() {
        loop.execute(send);
    }

    @Override
    public void closeSoon() {
        loop.execute(close);
    }

    @Override
    public void abort() {
        socket.abort();
    }
}
