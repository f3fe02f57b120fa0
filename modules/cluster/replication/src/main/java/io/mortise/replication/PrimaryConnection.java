package io.mortise.replication;

import static java.util.Objects.requireNonNull;

import io.mortise.api.net.Tls;
import io.mortise.client.Reply;
import io.mortise.client.Request;
import io.mortise.client.RespClient;
import io.mortise.replication.service.Replication.Address;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One connection to a primary, for one thread; any thread may close it. */
final class PrimaryConnection implements AutoCloseable {

    private static final int POLL_MILLIS = 100;
    private static final long KEEP_ALIVE_MILLIS = 1000;

    /**
     * A Valkey primary sends its own RDB format only to a replica that claims to read it, and no other holds all its
     * data.
     */
    private static final String VALKEY_VERSION = "9.0.0";

    final PrimaryInput input = new PrimaryInput(this::read);

    private final ReplicationContext context;
    private final Socket socket;
    private final LongAdder received;
    private @Nullable RespClient client;
    private volatile Introduction introduction = Introduction.NONE;
    private IoTask beforeReading = () -> {};
    private volatile long lastReceivedAt = ReplicationContext.now();
    private long lastSentAt = ReplicationContext.now();

    PrimaryConnection(ReplicationContext context, LongAdder received) throws IOException {
        this.context = context;
        this.received = received;
        this.socket = context.server().tls().socket(context.server().tls().forReplication());
    }

    /**
     * Connects, logs in and sends the {@code REPLCONF} options. An option that the primary does not know is harmless.
     */
    void open(Address address, String identity) throws IOException {
        ReplicationSettings settings = context.settings();
        InetSocketAddress resolved = new InetSocketAddress(address.host(), address.port());
        RespClient opened = RespClient.connect(socket, resolved, Duration.ofMillis(settings.timeoutMillis()));
        client = opened;
        logIn(opened);
        opened.call("REPLCONF", ReplconfOptions.PORT, ownPort());
        if (!settings.announcedHost.get().isEmpty()) {
            opened.call("REPLCONF", ReplconfOptions.HOST, settings.announcedHost.get());
        }
        Reply named = context.supervisor()
                .map(supervisor -> opened.call("REPLCONF", ReplconfOptions.IDENTITY, supervisor.identity()))
                .orElse(null);
        if (named != null && named.isError()) {
            throw new IOException("the server there does not take this one as a cluster's replica: " + named.text());
        }
        if (named == null) {
            introduction = Introduction.parse(
                    identity,
                    opened.call("REPLCONF", ReplconfOptions.INTRODUCE, identity).text());
        }
        opened.call("REPLCONF", "capa", "eof", "capa", "psync2", "capa", ReplconfOptions.NEWEST_RDB);
        opened.call("REPLCONF", "version", VALKEY_VERSION);
        socket.setSoTimeout(POLL_MILLIS);
    }

    Introduction introduction() {
        return introduction;
    }

    /** Sets the task to run before each read from the socket, and ten times a second while nothing arrives. */
    void beforeReading(IoTask task) {
        beforeReading = task;
    }

    void send(Object... arguments) {
        requireNonNull(client).send(Request.of(arguments));
        lastSentAt = ReplicationContext.now();
    }

    /** Whether a keep-alive is due. */
    boolean isKeepAliveDue() {
        return ReplicationContext.now() - lastSentAt >= KEEP_ALIVE_MILLIS;
    }

    /**
     * An empty line tells the primary that a replica which has no offset yet is alive. A broken link is left for the
     * next read to find, as a snapshot that has arrived whole can be loaded without it.
     */
    void keepAlive() {
        if (isKeepAliveDue()) {
            lastSentAt = ReplicationContext.now();
            try {
                requireNonNull(client).sendRaw(new byte[] {'\n'});
            } catch (UncheckedIOException e) {
                LoggerFactory.getLogger(PrimaryConnection.class)
                        .debug("Could not reach the primary during a full sync", e);
            }
        }
    }

    long silentSeconds() {
        return ReplicationContext.secondsSince(lastReceivedAt);
    }

    String localAddress() {
        return socket.getLocalAddress().getHostAddress() + ":" + socket.getLocalPort();
    }

    String remoteAddress() {
        return socket.getInetAddress().getHostAddress() + ":" + socket.getPort();
    }

    @Override
    public void close() {
        try {
            socket.close();
        } catch (IOException e) {
            LoggerFactory.getLogger(PrimaryConnection.class).debug("Could not close the link to the primary", e);
        }
    }

    private void logIn(RespClient opened) throws IOException {
        String user = context.settings().user.get();
        String password = context.settings().password.get();
        if (!password.isEmpty()) {
            Reply reply = opened.call("AUTH", user.isEmpty() ? List.of() : user, password);
            if (reply.isError()) {
                // A server that has no such command repeats its arguments.
                throw new IOException(
                        "the primary refuses masterauth: " + reply.text().replaceFirst(", with args.*", ""));
            }
        }
    }

    private String ownPort() {
        long announced = context.settings().announcedPort.get();
        if (announced != 0) {
            return Long.toString(announced);
        }
        Tls tls = context.server().tls();
        return tls.forReplication() && tls.port() != 0 ? Integer.toString(tls.port()) : context.setting("port", "0");
    }

    /**
     * Reads from the socket directly, because the client has a longer timeout. The client has buffered nothing, since
     * the primary is silent until {@code PSYNC}.
     */
    private int read(byte[] target, int offset, int length) throws IOException {
        beforeReading.run();
        for (long since = ReplicationContext.now(); ; beforeReading.run()) {
            try {
                int count = socket.getInputStream().read(target, offset, length);
                if (count < 0) {
                    throw new EOFException("the primary has closed the connection");
                }
                lastReceivedAt = ReplicationContext.now();
                received.add(count);
                return count;
            } catch (SocketTimeoutException e) {
                if (ReplicationContext.now() - since > context.settings().timeoutMillis()) {
                    throw new IOException("the primary has been silent for longer than repl-timeout", e);
                }
            }
        }
    }

    /** Work between two reads. */
    interface IoTask {
        void run() throws IOException;
    }
}
