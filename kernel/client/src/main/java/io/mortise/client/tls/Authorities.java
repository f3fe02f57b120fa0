package io.mortise.client.tls;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.X509Certificate;
import java.time.InstantSource;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;
import javax.net.ssl.TrustManagerFactory;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/** Reads the certificates of the trusted certificate authorities (CAs). */
public final class Authorities {

    /** How {@code openssl rehash} names its links. Like OpenSSL, this class ignores all other files in the folder. */
    private static final String HASHED_NAME = "[0-9a-f]{8}\\.\\d+";

    private Authorities() {}

    /** Returns a trust manager for the CAs in the file and in the folder. With neither, it trusts the JDK's CAs. */
    public static X509TrustManager read(@Nullable Path file, @Nullable Path folder) throws IOException {
        Set<X509Certificate> trusted = new LinkedHashSet<>();
        if (file != null && !trusted.addAll(PemBlock.certificatesIn(file))) {
            throw new IOException(file + " has no certificate in PEM form");
        }
        if (folder != null) {
            addAllIn(folder, trusted);
        }
        try {
            return trusted.isEmpty()
                    ? trustManager(null)
                    : new ExpiryCheckingTrustManager(trusted, InstantSource.system());
        } catch (GeneralSecurityException e) {
            throw new IOException("Cannot use the authorities' certificates: " + e.getMessage(), e);
        }
    }

    /** Returns the JDK's trust manager for the CAs in the store, or with null for the JDK's own CAs. */
    static X509TrustManager trustManager(@Nullable KeyStore store) throws GeneralSecurityException {
        TrustManagerFactory factory = TrustManagerFactory.getInstance("PKIX");
        factory.init(store);
        return (X509TrustManager) factory.getTrustManagers()[0];
    }

    private static void addAllIn(Path folder, Set<X509Certificate> trusted) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new IOException(folder + ": no such folder");
        }
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (file.getFileName().toString().matches(HASHED_NAME)) {
                    trusted.addAll(PemBlock.certificatesIn(file));
                }
            }
        }
        if (trusted.isEmpty()) {
            throw new IOException(folder + " has no certificate under a hashed name; run: openssl rehash " + folder);
        }
    }

    static KeyStore storeOf(Collection<X509Certificate> certificates) throws IOException, GeneralSecurityException {
        KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
        store.load(null, null);
        for (X509Certificate certificate : certificates) {
            store.setCertificateEntry("authority-" + store.size(), certificate);
        }
        return store;
    }
}
