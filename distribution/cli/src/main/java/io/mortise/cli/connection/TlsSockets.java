package io.mortise.cli.connection;

import io.mortise.cli.console.CliException;
import io.mortise.client.tls.Authorities;
import io.mortise.client.tls.CipherNames;
import io.mortise.client.tls.Identity;
import java.io.IOException;
import java.net.Socket;
import java.security.GeneralSecurityException;
import java.security.cert.X509Certificate;
import java.util.List;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SNIHostName;
import javax.net.ssl.SSLContext;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.TrustManager;
import javax.net.ssl.X509TrustManager;

/**
 * Makes unconnected TLS sockets. With the user's own authority, any certificate that it signed will do, as for
 * {@code redis-cli}. The public authorities sign for anyone, so with those the certificate must also name the host.
 */
record TlsSockets(SSLContext context, SSLParameters parameters) {
    static TlsSockets of(TlsOptions options) {
        try {
            KeyManager[] keys = options.certificate == null || options.key == null
                    ? new KeyManager[0]
                    : new KeyManager[] {
                        Identity.read(options.certificate, options.key, "").keyManager()
                    };
            TrustManager trust = options.insecure
                    ? new TrustAllManager()
                    : Authorities.read(options.authorityFile, options.authorityFolder);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys, new TrustManager[] {trust}, null);

            SSLParameters parameters = context.getDefaultSSLParameters();
            List<String> available = List.of(parameters.getCipherSuites());
            parameters.setCipherSuites(CipherNames.select(options.ciphers, options.cipherSuites, available)
                    .toArray(String[]::new));
            if (options.serverName != null) {
                parameters.setServerNames(List.of(new SNIHostName(options.serverName)));
            }
            if (!options.insecure && options.authorityFile == null && options.authorityFolder == null) {
                parameters.setEndpointIdentificationAlgorithm("HTTPS");
            }
            return new TlsSockets(context, parameters);
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
            throw new CliException("Cannot set up TLS", e);
        }
    }

    Socket create() throws IOException {
        SSLSocket socket = (SSLSocket) context.getSocketFactory().createSocket();
        socket.setSSLParameters(parameters);
        return socket;
    }

    /** What {@code --insecure} asks for. */
    private static final class TrustAllManager implements X509TrustManager {
        @Override
        public void checkClientTrusted(X509Certificate[] chain, String keyType) {}

        @Override
        public void checkServerTrusted(X509Certificate[] chain, String keyType) {}

        @Override
        public X509Certificate[] getAcceptedIssuers() {
            return new X509Certificate[0];
        }
    }
}
