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
final class Wire implements AutoCloseable {

    private static final int POLL_MILLIS = 100;
    private static final long KEEP_ALIVE_MILLIS = 1000;

    /** A Valkey primary sends its own RDB format only to a replica that claims to read it, and no other holds all its data. */
    private static final String VALKEY_VERSION = "9.0.0";

    final Intake intake = new Intake(this::read);

    private final Context context;
    private final Socket socket;
    private final LongAdder received;
    private @Nullable RespClient client;
    private Chore beforeReading = () -> {};
    private volatile long heardAt = Context.now();
    private long spokeAt = Context.now();

    Wire(Context context, LongAdder received) throws IOException {
        this.context = context;
        this.received = received;
        this.socket = context.server().tls().socket(context.server().tls().forReplication());
    }

    /** Connects, logs in and introduces this server. A primary that does not know an option is no worse for it. */
    void open(Address address) throws IOException {
        ReplicationSettings settings = context.settings();
        InetSocketAddress resolved = new InetSocketAddress(address.host(), address.port());
        RespClient opened = RespClient.connect(socket, resolved, Duration.ofMillis(settings.timeoutMillis()));
        client = opened;
        logIn(opened);
        opened.call("REPLCONF", Introduction.PORT, ownPort());
        if (!settings.announcedHost.get().isEmpty()) {
            opened.call("REPLCONF", Introduction.HOST, settings.announcedHost.get());
        }
        Reply named = context.supervisor()
                .map(supervisor -> opened.call("REPLCONF", Introduction.IDENTITY, supervisor.identity()))
                .orElse(null);
        if (named != null && named.isError()) {
            throw new IOException("the server there does not take this one as a cluster's replica: " + named.text());
        }
        opened.call("REPLCONF", "capa", "eof", "capa", "psync2", "capa", Introduction.NEWEST_RDB);
        opened.call("REPLCONF", "version", VALKEY_VERSION);
        socket.setSoTimeout(POLL_MILLIS);
    }

    /** Has the chore done whenever all that has arrived is used up, and ten times a second while nothing does. */
    void beforeReading(Chore chore) {
        beforeReading = chore;
    }

    void send(Object... words) {
        requireNonNull(client).send(Request.of(words));
        spokeAt = Context.now();
    }

    /** Whether the primary should hear from this replica again. */
    boolean isTimeToSpeak() {
        return Context.now() - spokeAt >= KEEP_ALIVE_MILLIS;
    }

    /**
     * An empty line tells the primary that a replica which has no offset yet is alive. A broken link is left for the next
     * read to find, as a snapshot that has arrived whole can be loaded without it.
     */
    void keepAlive() {
        if (isTimeToSpeak()) {
            spokeAt = Context.now();
            try {
                requireNonNull(client).sendRaw(new byte[] {'\n'});
            } catch (UncheckedIOException e) {
                LoggerFactory.getLogger(Wire.class).debug("Could not reach the primary during a full sync", e);
            }
        }
    }

    long silentSeconds() {
        return Context.secondsSince(heardAt);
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
            LoggerFactory.getLogger(Wire.class).debug("Could not close the link to the primary", e);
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

    /** The client has buffered nothing, as the primary is silent until {@code PSYNC}, and would wait with its own patience. */
    private int read(byte[] target, int offset, int length) throws IOException {
        beforeReading.run();
        for (long since = Context.now(); ; beforeReading.run()) {
            try {
                int count = socket.getInputStream().read(target, offset, length);
                if (count < 0) {
                    throw new EOFException("the primary has closed the connection");
                }
                heardAt = Context.now();
                received.add(count);
                return count;
            } catch (SocketTimeoutException e) {
                if (Context.now() - since > context.settings().timeoutMillis()) {
                    throw new IOException("the primary has been silent for longer than repl-timeout", e);
                }
            }
        }
    }

    /** Work between two reads. */
    interface Chore {
        void run() throws IOException;
    }
}
