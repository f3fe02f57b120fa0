package io.mortise.client.tls;

import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import javax.net.ssl.X509TrustManager;
import org.jspecify.annotations.Nullable;

/**
 * Trusts an authority only while its own certificate is valid, as OpenSSL does. The JDK checks the dates of every
 * certificate in a chain except the authority's. This class checks them at each handshake, because a certificate
 * can expire while the server runs.
 */
final class ExpiryCheckingTrustManager implements X509TrustManager {

    private final List<X509Certificate> authorities;
    private final InstantSource clock;
    private List<X509Certificate> trusted = List.of();
    private @Nullable X509TrustManager delegate;

    ExpiryCheckingTrustManager(Collection<X509Certificate> authorities, InstantSource clock) {
        this.authorities = List.copyOf(authorities);
        this.clock = clock;
    }

    @Override
    public void checkClientTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        current().checkClientTrusted(chain, authType);
    }

    @Override
    public void checkServerTrusted(X509Certificate[] chain, String authType) throws CertificateException {
        current().checkServerTrusted(chain, authType);
    }

    @Override
    public X509Certificate[] getAcceptedIssuers() {
        return authorities.toArray(X509Certificate[]::new);
    }

    private synchronized X509TrustManager current() throws CertificateException {
        Instant now = clock.instant();
        List<X509Certificate> valid = authorities.stream()
                .filter(authority -> !now.isBefore(authority.getNotBefore().toInstant())
                        && !now.isAfter(authority.getNotAfter().toInstant()))
                .toList();
        if (valid.isEmpty()) {
            throw new CertificateException(
                    "the certificate of every trusted authority has expired, or is not valid yet");
        }
        if (delegate == null || !valid.equals(trusted)) {
            try {
                delegate = Authorities.trustManager(Authorities.storeOf(valid));
            } catch (IOException | GeneralSecurityException e) {
                throw new CertificateException(e);
            }
            trusted = valid;
        }
        return delegate;
    }
}
