package io.mortise.cli.connection;

import io.mortise.cli.console.CliException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options for TLS. */
final class TlsOptions {
    @Option(names = "--tls", description = "Connect with TLS.")
    boolean enabled;

    @Option(names = "--cacert", paramLabel = "<file>", description = "Trust the authorities in this PEM file.")
    @Nullable
    Path authorityFile;

    @Option(
            names = "--cacertdir",
            paramLabel = "<folder>",
            description = "Trust those in this folder. With neither option: Java's own.")
    @Nullable
    Path authorityFolder;

    @Option(names = "--insecure", description = "Trust any certificate.")
    boolean insecure;

    @Option(names = "--cert", paramLabel = "<file>", description = "The client's certificate.")
    @Nullable
    Path certificate;

    @Option(names = "--key", paramLabel = "<file>", description = "Its private key.")
    @Nullable
    Path key;

    @Option(names = "--sni", paramLabel = "<host>", description = "The server's name, for the handshake.")
    @Nullable
    String serverName;

    @Option(names = "--tls-ciphers", paramLabel = "<list>", description = "Ciphers up to TLS 1.2, by OpenSSL's names.")
    String ciphers = "";

    @Option(names = "--tls-ciphersuites", paramLabel = "<list>", description = "Cipher suites for TLS 1.3.")
    String cipherSuites = "";

    /** Returns the source of TLS sockets, or null for plain ones. */
    @Nullable
    TlsSockets sockets(boolean enabledByUri) {
        if (!enabled && !enabledByUri) {
            return null;
        }
        if ((certificate == null) != (key == null)) {
            throw new CliException("Options --cert and --key must be given together.");
        }
        return TlsSockets.of(this);
    }
}
