package io.mortise.core.connection;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.core.bundle.Owner;
import io.mortise.core.frontend.ClientSocket;
import io.mortise.core.frontend.IoThread;
import io.mortise.core.frontend.RequestSink;
import io.mortise.spi.session.SessionInput;
import io.mortise.spi.session.SessionSocket;
import java.nio.ByteBuffer;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/** Lets an I/O thread serve a socket that a bundle reads on a thread of its own, as it serves any other client. */
final class BundleConnection implements ClientSocket, SessionInput {

    /** With this many bytes on their way to the I/O thread, the socket is not read. */
    private static final int MAX_IN_TRANSIT = 1 << 20;

    private final SessionSocket socket;
    private final Executor loop;
    private final Subscription registration;

    /** Used on the I/O thread alone, and set by the first task that runs there. */
    private @Nullable RequestSink sink;

    // Guarded by this.
    private long inTransit;
    private boolean kernelReads = true;

    BundleConnection(SessionSocket socket, IoThread thread, Executor loop, Owner owner) {
        this.socket = socket;
        this.loop = loop;
        loop.execute(() -> sink = thread.connect(this));
        this.registration = owner.own(() -> {
            socket.abort();
            loop.execute(() -> requireNonNull(sink).endOfInput());
        });
    }

    @Override
    public void received(Bytes bytes) {
        addInTransit(bytes.length());
        loop.execute(() -> {
            ByteBuffer source = ByteBuffer.wrap(bytes.array(), bytes.offset(), bytes.length());
            requireNonNull(sink).received(source::get, bytes.length());
            addInTransit(-bytes.length());
        });
    }

    @Override
    public void writable() {
        loop.execute(() -> requireNonNull(sink).writable());
    }

    @Override
    public void closed() {
        registration.close();
    }

    @Override
    public synchronized void setReading(boolean reading) {
        kernelReads = reading;
        addInTransit(0);
    }

    private synchronized void addInTransit(int bytes) {
        inTransit += bytes;
        socket.setReading(kernelReads && inTransit < MAX_IN_TRANSIT);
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
    public void send(Bytes bytes) {
        socket.send(bytes);
    }

    @Override
    public boolean isCongested() {
        return socket.isCongested();
    }

    @Override
    public long pendingOutput() {
        return socket.pendingOutput();
    }

    @Override
    public void close() {
        socket.close();
    }

    @Override
    public void abort() {
        socket.abort();
    }
}
