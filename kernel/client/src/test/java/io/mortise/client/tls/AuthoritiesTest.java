package io.mortise.client.tls;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import javax.net.ssl.X509TrustManager;
import org.junit.jupiter.api.Test;

/** The certificates in {@code authorities/} are valid until the year 2120, except that of the first authority. */
class AuthoritiesTest {

    private static final Path FILES = Path.of("src/test/resources/authorities");

    @Test
    void aCertificateFromAnExpiredAuthorityIsRefused() throws Exception {
        X509TrustManager trust = Authorities.read(FILES.resolve("expired-and-valid-ca.crt"), null);
        trust.checkClientTrusted(chain("from-valid.crt"), "EC");
        assertThatThrownBy(() -> trust.checkClientTrusted(chain("from-expired.crt"), "EC"))
                .isInstanceOf(CertificateException.class);
        assertThatThrownBy(() -> trust.checkServerTrusted(chain("from-expired.crt"), "UNKNOWN"))
                .isInstanceOf(CertificateException.class);
    }

    @Test
    void anAuthorityThatExpiresWhileTheServerRunsIsNoLongerTrusted() throws Exception {
        X509Certificate authority = chain("expired-and-valid-ca.crt")[0];
        AtomicReference<Instant> now =
                new AtomicReference<>(authority.getNotAfter().toInstant());
        X509TrustManager trust = new ExpiryCheckingTrustManager(List.of(authority), () -> requireNonNull(now.get()));
        trust.checkClientTrusted(chain("from-expired.crt"), "EC");
        now.set(authority.getNotAfter().toInstant().plus(Duration.ofSeconds(1)));
        assertThatThrownBy(() -> trust.checkClientTrusted(chain("from-expired.crt"), "EC"))
                .hasMessageContaining("has expired");
    }

    private static X509Certificate[] chain(String file) throws Exception {
        return PemBlock.certificatesIn(FILES.resolve(file)).toArray(X509Certificate[]::new);
    }
}
