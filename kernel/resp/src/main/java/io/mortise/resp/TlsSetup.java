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

/** An immutable snapshot of the TLS settings and their certificates. A reload creates a new snapshot. */
final class TlsSetup {

    private static final Logger LOG = LoggerFactory.getLogger(TlsSetup.class);

    private static final List<String> PROTOCOLS = List.of("TLSv1.3", "TLSv1.2");

    /** The JDK disables these versions. They are ignored if the setting also names a newer version. */
    private static final List<String> OLD_PROTOCOLS = List.of("TLSv1.1", "TLSv1");

    final Identity server;
    final Identity client;
    final List<String> protocols;
    final List<String> cipherSuites;
    private final @Nullable X509TrustManager trust;
    private final SSLContext serverContext;
    private final SSLContext clientContext;
    private final SSLParameters parameters = new SSLParameters();
    private final boolean resumesSessions;

    /** Reads the files that the settings name. Relative paths are resolved against the folder. */
    TlsSetup(TlsSettings settings, Path folder) throws IOException {
        server = identity(settings.certificate, settings.key, settings.password, folder);
        client = settings.clientCertificate.get().isEmpty()
                        && settings.clientKey.get().isEmpty()
                ? server
                : identity(settings.clientCertificate, settings.clientKey, settings.clientPassword, folder);
        trust = authorities(settings, folder);
        serverContext = context(server, trust);
        clientContext = context(client, trust);
        protocols = protocols(settings.protocols.get());
        cipherSuites = CipherNames.select(
                settings.ciphers.get(),
                settings.cipherSuites.get(),
                List.of(serverContext.getDefaultSSLParameters().getCipherSuites()));

        parameters.setProtocols(protocols.toArray(String[]::new));
        parameters.setCipherSuites(cipherSuites.toArray(String[]::new));
        parameters.setUseCipherSuitesOrder(settings.preferServerCiphers.get());
        if (settings.clientAuthentication.get() == TlsSettings.ClientAuth.YES) {
            parameters.setNeedClientAuth(true);
        } else {
            parameters.setWantClientAuth(settings.clientAuthentication.get() == TlsSettings.ClientAuth.OPTIONAL);
        }
        resumesSessions = settings.sessionCaching.get();
        serverContext
                .getServerSessionContext()
                .setSessionCacheSize(settings.sessionCacheSize.get().intValue());
        if (settings.sessionCacheSeconds.get() > 0) {
            serverContext
                    .getServerSessionContext()
                    .setSessionTimeout(settings.sessionCacheSeconds.get().intValue());
        }
    }

    /** The JDK cannot switch session caching off, so without caching each connection gets a context of its own. */
    SSLEngine newServerEngine() throws IOException {
        SSLEngine engine = (resumesSessions ? serverContext : context(server, trust)).createSSLEngine();
        engine.setUseClientMode(false);
        engine.setSSLParameters(parameters);
        return engine;
    }

    Socket newClientSocket() throws IOException {
        trust();
        SSLSocket socket = (SSLSocket) clientContext.getSocketFactory().createSocket();
        socket.setSoLinger(true, 1); // Without it, closing waits for a thread that is stuck in a write.
        socket.setEnabledProtocols(parameters.getProtocols());
        socket.setEnabledCipherSuites(parameters.getCipherSuites());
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
        Path file = path(settings.caFile, folder);
        Path hashed = path(settings.caFolder, folder);
        if (file != null || hashed != null) {
            return Authorities.read(file, hashed);
        }
        if (settings.clientAuthentication.get() != TlsSettings.ClientAuth.NO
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
        List<String> names = Format.words().parse(text);
        boolean namesNewer = names.stream().anyMatch(name -> PROTOCOLS.stream().anyMatch(name::equalsIgnoreCase));
        for (String name : names) {
            if (namesNewer && OLD_PROTOCOLS.stream().anyMatch(name::equalsIgnoreCase)) {
                LOG.warn("tls-protocols names {}, which stays off", name);
                continue;
            }
            chosen.add(PROTOCOLS.stream()
                    .filter(name::equalsIgnoreCase)
                    .findFirst()
                    .orElseThrow(
                            () -> new IOException("tls-protocols takes only TLSv1.2 and TLSv1.3, not '" + name + "'")));
        }
        return chosen.isEmpty() ? PROTOCOLS : List.copyOf(chosen);
    }

    /** Without CAs the context trusts nobody. Passing null to the JDK would make it trust the JDK's own CAs. */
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
