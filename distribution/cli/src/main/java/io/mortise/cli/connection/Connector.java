package io.mortise.cli.connection;

import io.mortise.cli.console.CliException;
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
public final class Connector {
    private final @Nullable TlsSockets tls;
    private final Duration timeout;

    Connector(@Nullable TlsSockets tls, Duration timeout) {
        this.tls = tls;
        this.timeout = timeout;
    }

    /** Returns a dialer that gives up after this time, unless the user has chosen another. */
    public Connector withDefaultTimeout(Duration limit) {
        return timeout.isZero() ? new Connector(tls, limit) : this;
    }

    /** Connects. The timeout applies to each reply; zero means no limit. */
    public RespClient connect(ServerAddress endpoint, Duration replyTimeout) {
        try {
            if (endpoint instanceof ServerAddress.Tcp tcp) {
                return connectTcp(tcp, replyTimeout);
            }
            if (tls != null) {
                throw new CliException("TLS does not work over a Unix socket.");
            }
            return RespClient.connect(Path.of(endpoint.toString()), replyTimeout);
        } catch (IOException | UncheckedIOException e) {
            throw new CliException("Could not connect to " + endpoint, e);
        }
    }

    private RespClient connectTcp(ServerAddress.Tcp endpoint, Duration replyTimeout) throws IOException {
        Socket socket = tls == null ? new Socket() : tls.create();
        socket.setKeepAlive(true);
        InetSocketAddress address = new InetSocketAddress(endpoint.host(), endpoint.port());
        RespClient client = RespClient.connect(socket, address, timeout, replyTimeout);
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
