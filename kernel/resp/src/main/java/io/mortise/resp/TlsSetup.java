package io.mortise.resp;

import io.mortise.api.setting.Format;
import io.mortise.api.setting.Setting;
import io.mortise.client.tls.Authorities;
import io.mortise.client.tls.CipherNames;
import io.mortise.client.tls.Identity;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLEngine;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The certificates and choices that the settings gave at one moment. It never changes; a reload makes another. */
final class TlsSetup {

    private static final Logger LOG = LoggerFactory.getLogger(TlsSetup.class);

    private static final List<String> PROTOCOLS = List.of("TLSv1.3", "TLSv1.2");

    /** The JDK disables these. A list that names them beside a newer one allows only the newer. */
    private static final List<String> OLD_PROTOCOLS = List.of("TLSv1.1", "TLSv1");

    final Identity server;
    final Identity client;
    final List<String> protocols;
    final List<String> cipherSuites;
    private final @Nullable X509TrustManager trust;
    private final SSLContext accepting;
    private final SSLContext connecting;
    private final SSLParameters handshakes = new SSLParameters();
    private final boolean resumes;

    /** Relative paths start at the folder. */
    TlsSetup(TlsSettings settings, Path folder) throws IOException {
        server = identity(settings.certificate, settings.key, settings.password, folder);
        client = settings.clientCertificate.get().isEmpty()
                        && settings.clientKey.get().isEmpty()
                ? server
                : identity(settings.clientCertificate, settings.clientKey, settings.clientPassword, folder);
        trust = authorities(settings, folder);
        accepting = context(server, trust);
        connecting = context(client, trust);
        protocols = protocols(settings.protocols.get());
        cipherSuites = CipherNames.select(
                settings.ciphers.get(),
                settings.cipherSuites.get(),
                List.of(accepting.getDefaultSSLParameters().getCipherSuites()));

        handshakes.setProtocols(protocols.toArray(String[]::new));
        handshakes.setCipherSuites(cipherSuites.toArray(String[]::new));
        handshakes.setUseCipherSuitesOrder(settings.preferOwnCiphers.get());
        if (settings.clientAuthentication.get() == TlsSettings.Demand.YES) {
            handshakes.setNeedClientAuth(true);
        } else {
            handshakes.setWantClientAuth(settings.clientAuthentication.get() == TlsSettings.Demand.OPTIONAL);
        }
        resumes = settings.sessionCaching.get();
        accepting
                .getServerSessionContext()
                .setSessionCacheSize(settings.sessionCount.get().intValue());
        if (settings.sessionSeconds.get() > 0) {
            accepting
                    .getServerSessionContext()
                    .setSessionTimeout(settings.sessionSeconds.get().intValue());
        }
    }

    /** The JDK cannot switch a context's sessions off, so a connection that is not to resume gets a context of its own. */
    SSLEngine acceptingEngine() throws IOException {
        SSLEngine engine = (resumes ? accepting : context(server, trust)).createSSLEngine();
        engine.setUseClientMode(false);
        engine.setSSLParameters(handshakes);
        return engine;
    }

    Socket connectingSocket() throws IOException {
        trust();
        SSLSocket socket = (SSLSocket) connecting.getSocketFactory().createSocket();
        socket.setSoLinger(true, 1); // Without it, closing waits for a thread that is stuck in a write.
        socket.setEnabledProtocols(handshakes.getProtocols());
        socket.setEnabledCipherSuites(handshakes.getCipherSuites());
        return socket;
    }

    X509TrustManager trust() throws IOException {
        if (trust == null) {
            throw noAuthority();
        }
        return trust;
    }

    private static Identity identity(
            Setting<String> certificate, Setting<String> key, Setting<String> password, Path folder)
            throws IOException {
        Path certificateFile = path(certificate, folder);
        Path keyFile = path(key, folder);
        if (certificateFile == null || keyFile == null) {
            throw new IOException("both " + certificate.name() + " and " + key.name() + " are needed");
        }
        Identity identity = Identity.read(certificateFile, keyFile, password.get());
        X509Certificate own = identity.chain().get(0);
        try {
            own.checkValidity();
        } catch (CertificateException e) {
            LOG.warn(
                    "Peers will refuse {}: it is valid from {} to {}",
                    certificateFile,
                    own.getNotBefore(),
                    own.getNotAfter());
        }
        return identity;
    }

    private static @Nullable X509TrustManager authorities(TlsSettings settings, Path folder) throws IOException {
        Path file = path(settings.authorityFile, folder);
        Path hashed = path(settings.authorityFolder, folder);
        if (file != null || hashed != null) {
            return Authorities.read(file, hashed);
        }
        if (settings.clientAuthentication.get() != TlsSettings.Demand.NO
                || settings.replication.get()
                || settings.cluster.get()) {
            throw noAuthority();
        }
        return null;
    }

    private static IOException noAuthority() {
        return new IOException(
                "tls-ca-cert-file or tls-ca-cert-dir is needed for tls-auth-clients, tls-replication and tls-cluster");
    }

    private static @Nullable Path path(Setting<String> setting, Path folder) throws IOException {
        try {
            return setting.get().isEmpty() ? null : folder.resolve(setting.get());
        } catch (InvalidPathException e) {
            throw new IOException(setting.name() + " is no path: " + e.getReason(), e);
        }
    }

    private static List<String> protocols(String text) throws IOException {
        List<String> chosen = new ArrayList<>();
        List<String> words = Format.words().parse(text);
        boolean namesNewer = words.stream().anyMatch(word -> PROTOCOLS.stream().anyMatch(word::equalsIgnoreCase));
        for (String word : words) {
            if (namesNewer && OLD_PROTOCOLS.stream().anyMatch(word::equalsIgnoreCase)) {
                LOG.warn("tls-protocols names {}, which stays off", word);
                continue;
            }
            chosen.add(PROTOCOLS.stream()
                    .filter(word::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(
                            () -> new IOException("tls-protocols takes only TLSv1.2 and TLSv1.3, not '" + word + "'")));
        }
        return chosen.isEmpty() ? PROTOCOLS : List.copyOf(chosen);
    }

    /** Without authorities it trusts nobody, where null would have it trust all that the JDK does. */
    private static SSLContext context(Identity identity, @Nullable X509TrustManager trust) throws IOException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    new KeyManager[] {identity.keyManager()},
                    trust == null ? new TrustManager[0] : new TrustManager[] {trust},
                    null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IOException(e.toString(), e);
        }
    }
}
