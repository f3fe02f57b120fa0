package io.mortise.client.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CipherNamesTest {

    private final List<String> available;

    CipherNamesTest() throws NoSuchAlgorithmException {
        available = List.of(SSLContext.getDefault().getDefaultSSLParameters().getCipherSuites());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "DEFAULT:!MEDIUM",
                "HIGH:!aNULL:!MD5:!RC4:!3DES:!eNULL:!EXPORT:!PSK:!SRP:!CAMELLIA:!DSS",
                "ECDHE-ECDSA-AES128-GCM-SHA256:ECDHE-RSA-CHACHA20-POLY1305:DHE-RSA-AES256-SHA:AES128-SHA256:DES-CBC3-SHA",
                "EECDH+AESGCM:EDH+AESGCM:AES256+EECDH",
                "ALL:!kRSA:!SHA1:!SHA256:!SHA384",
                "ECDHE:-AES128:ECDSA:+CHACHA20",
                "!aRSA,AES:@STRENGTH",
                "TLSv1.2+ECDH:RSA",
                "ALL:!SSLv3:!TLSv1:!DH"
            })
    void selectsWhatOpenSslDoes(String list) throws Exception {
        List<String> expected = OpenSsl.run(Path.of("."), "ciphers -stdname " + list)
                .lines()
                .map(line -> line.split(" ")[0])
                .filter(available::contains)
                .toList();

        assertThat(CipherNames.select(list, "", available)).containsExactlyInAnyOrderElementsOf(expected);
    }

    @Test
    void keepsTheOrderThatWasTyped() throws Exception {
        assertThat(CipherNames.select(
                        "ECDHE-RSA-AES128-GCM-SHA256:ECDHE-RSA-AES256-GCM-SHA384",
                        "TLS_CHACHA20_POLY1305_SHA256:TLS_AES_128_GCM_SHA256",
                        available))
                .containsExactly(
                        "TLS_CHACHA20_POLY1305_SHA256",
                        "TLS_AES_128_GCM_SHA256",
                        "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
                        "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384");
    }

    @ParameterizedTest
    @CsvSource({
        "HIGH:!SHAl, '', SHAl",
        "DEFAULT:@SECLEVEL=3, '', cannot be honoured",
        "CAMELLIA, '', leaves no cipher",
        "'', AES128-SHA, no cipher suite of TLS 1.3"
    })
    void refusesWhatItCannotHonour(String ciphers, String suites, String reason) {
        assertThatThrownBy(() -> CipherNames.select(ciphers, suites, available)).hasMessageContaining(reason);
    }
}
