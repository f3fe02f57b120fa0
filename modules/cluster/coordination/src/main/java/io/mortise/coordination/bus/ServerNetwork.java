package io.mortise.coordination.bus;

import io.mortise.api.net.Tls;
import io.mortise.api.setting.Setting;
import io.mortise.coordination.Network;
import io.mortise.spi.SystemServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;

/** The network as a server's settings describe it. */
public record ServerNetwork(SystemServer server, BooleanSupplier encrypted, Supplier<String> secrets)
        implements Network {

    /** The value of {@code requirepass}, or else of {@code masterauth}. */
    public static String password(SystemServer server) {
        String asked = text(server, "requirepass");
        return asked.isEmpty() ? text(server, "masterauth") : asked;
    }

    private static String text(SystemServer server, String name) {
        Setting<?> setting = server.settings().find(name);
        return setting == null ? "" : setting.text();
    }

    @Override
    public List<String> bind() {
        String addresses = text(server, "bind").strip();
        return addresses.isEmpty() ? List.of() : List.of(addresses.split("\\s+"));
    }

    /** ACL rules store only hashes, so a password that is set only in an ACL rule cannot be the secret. */
    @Override
    public String secret() throws IOException {
        String secret = secrets.get();
        if (secret.isEmpty() && !server.users().isOpen()) {
            throw new BusSocket.HandshakeException("clients must log in, but the bus has no password. Set "
                    + (server.holdsData() ? "'masterauth'" : "'sentinel sentinel-pass'")
                    + ", the same on every server");
        }
        return secret;
    }

    @Override
    public boolean admits(InetAddress remote) throws IOException {
        return remote.isLoopbackAddress()
                || !secret().isEmpty()
                || text(server, "protected-mode").equals("no");
    }

    @Override
    public Socket socket() throws IOException {
        return server.tls().socket(encrypted.getAsBoolean());
    }

    /** A member must always show a certificate, whatever is asked of clients. */
    @Override
    public Socket secure(Socket accepted) throws IOException {
        if (!encrypted.getAsBoolean()) {
            return accepted;
        }
        Tls tls = server.tls();
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(new KeyManager[] {tls.serverKeys()}, new TrustManager[] {tls.trust()}, null);
            SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket(accepted, null, true);
            socket.setEnabledProtocols(tls.protocols().toArray(String[]::new));
            socket.setEnabledCipherSuites(tls.cipherSuites().toArray(String[]::new));
            socket.setNeedClientAuth(true);
            return socket;
        } catch (GeneralSecurityException e) {
            throw new IOException("Cannot set up TLS: " + e.getMessage(), e);
        }
    }
}
