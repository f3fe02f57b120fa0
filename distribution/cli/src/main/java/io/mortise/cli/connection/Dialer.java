package io.mortise.cli.connection;

import io.mortise.cli.console.Failure;
import io.mortise.client.RespClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/** Opens connections, and sends nothing on them. */
public final class Dialer {
    private final @Nullable TlsSockets tls;
    private final Duration timeout;

    Dialer(@Nullable TlsSockets tls, Duration timeout) {
        this.tls = tls;
        this.timeout = timeout;
    }

    /** Returns a dialer that gives up after this time, unless the user has chosen another. */
    public Dialer orWithin(Duration limit) {
        return timeout.isZero() ? new Dialer(tls, limit) : this;
    }

    /** Connects. The patience is for each reply; zero is no limit. */
    public RespClient dial(Endpoint endpoint, Duration patience) {
        try {
            if (endpoint instanceof Endpoint.Tcp tcp) {
                return dialTcp(tcp, patience);
            }
            if (tls != null) {
                throw new Failure("TLS does not work over a Unix socket.");
            }
            return RespClient.connect(Path.of(endpoint.toString()), patience);
        } catch (IOException | UncheckedIOException e) {
            throw new Failure("Could not connect to " + endpoint, e);
        }
    }

    private RespClient dialTcp(Endpoint.Tcp endpoint, Duration patience) throws IOException {
        Socket socket = tls == null ? new Socket() : tls.create();
        socket.setKeepAlive(true);
        InetSocketAddress address = new InetSocketAddress(endpoint.host(), endpoint.port());
        RespClient client = RespClient.connect(socket, address, timeout, patience);
        if (socket instanceof SSLSocket encrypted) {
            try {
                encrypted.setSoTimeout((int) Math.min(timeout.toMillis(), Integer.MAX_VALUE));
                encrypted.startHandshake();
            } catch (IOException e) {
                client.close();
                throw e;
            }
        }
        return client;
    }
}
