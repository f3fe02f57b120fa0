package io.mortise.resp;

import static java.util.Objects.requireNonNull;

import io.mortise.api.net.Tls;
import io.mortise.api.setting.Setting;
import io.mortise.client.tls.IdentityKeyManager;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.X509KeyManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Holds the current {@link TlsSetup}. Until TLS is enabled there is no setup, and no TLS class is loaded. */
final class ConfiguredTls implements Tls {

    private final TlsSettings settings;
    private final Setting<String> sourceAddress;
    private final Path folder;
    private volatile @Nullable TlsSetup setup;

    ConfiguredTls(TlsSettings settings, Setting<String> sourceAddress, Path folder) {
        this.settings = settings;
        this.sourceAddress = sourceAddress;
        this.folder = folder;
    }

    /** Reads the files again, if TLS is in use. After a failure, the previous setup stays. */
    void reload() throws IOException {
        if (settings.isTlsEnabled()) {
            setup = new TlsSetup(settings, folder);
        }
    }

    /** Reloads, and then runs an action that needs the new setup. If the action fails, the previous setup is restored. */
    void reloadAndRun(Runnable action) throws IOException {
        TlsSetup before = setup;
        reload();
        try {
            action.run();
        } catch (RuntimeException e) {
            setup = before;
            throw e;
        }
    }

    TlsSetup current() throws IOException {
        TlsSetup current = setup;
        if (current == null) {
            throw new IOException("TLS is off: none of tls-port, tls-replication and tls-cluster is set");
        }
        return current;
    }

    @Override
    public boolean forReplication() {
        return settings.replication.get();
    }

    @Override
    public boolean forCluster() {
        return settings.cluster.get();
    }

    @Override
    public int port() {
        return (int) Math.max(0, settings.port.get());
    }

    @Override
    public Socket socket(boolean encrypted) throws IOException {
        Socket socket = encrypted ? current().newClientSocket() : new Socket();
        String source = sourceAddress.get();
        try {
            if (!source.isEmpty()) {
                socket.bind(new InetSocketAddress(source, 0));
            }
            return socket;
        } catch (IOException e) {
            socket.close();
            throw new IOException(
                    "Cannot connect from " + sourceAddress.name() + " " + source + ": " + e.getMessage(), e);
        }
    }

    @Override
    public X509KeyManager serverKeys() throws IOException {
        current();
        return new IdentityKeyManager(() -> requireNonNull(setup).server);
    }

    @Override
    public X509KeyManager clientKeys() throws IOException {
        current();
        return new IdentityKeyManager(() -> requireNonNull(setup).client);
    }

    @Override
    public X509TrustManager trust() throws IOException {
        current().trust();
        return new CurrentTrust();
    }

    @Override
    public List<String> protocols() throws IOException {
        return current().protocols;
    }

    @Override
    public List<String> cipherSuites() throws IOException {
        return current().cipherSuites;
    }

    private final class CurrentTrust implements X509TrustManager {

        @Override
        public void checkClientTrusted(X509Certificate[] chain, String type) throws CertificateException {
            delegate().checkClientTrusted(chain, type);
        }

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String type) throws CertificateException {
            delegate().checkServerTrusted(chain, type);
        }

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            try {
                return delegate().getAcceptedIssuers();
            } catch (CertificateException nobodyIsTrusted) {
                return new X509Certificate[0];
            }
        }

        private X509TrustManager delegate() throws CertificateException {
            try {
                return current().trust();
            } catch (IOException e) {
                throw new CertificateException(e.getMessage(), e);
            }
        }
    }
}
