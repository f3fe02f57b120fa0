package io.mortise.client.tls;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class IdentityTest {

    private Path folder;

    @BeforeAll
    void makeCertificates(@TempDir Path temporary) throws Exception {
        folder = temporary;
        for (String kind : List.of("rsa:2048", "ec -pkeyopt ec_paramgen_curve:P-384", "ed25519")) {
            String name = kind.split("\\W")[0];
            OpenSsl.run(
                    folder,
                    "req -x509 -nodes -subj /CN=test -newkey %s -keyout %s.key -out %s.crt"
                            .formatted(kind, name, name));
        }
    }

    @ParameterizedTest
    @CsvSource({
        "rsa, pkey",
        "rsa, pkey -traditional",
        "rsa, pkey -traditional -aes256",
        "rsa, pkey -traditional -des3",
        "rsa, pkcs8 -topk8 -v2 aes256",
        "rsa, pkcs8 -topk8 -v2 des3",
        "ec, pkey",
        "ec, pkey -traditional",
        "ec, pkey -traditional -aes128",
        "ec, pkcs8 -topk8 -v2 aes128 -v2prf hmacWithSHA1",
        "ed25519, pkey",
        "ed25519, pkcs8 -topk8 -v2 aes192 -v2prf hmacWithSHA512"
    })
    void readsEveryFormThatOpenSslWrites(String kind, String conversion) throws Exception {
        OpenSsl.run(folder, conversion + " -in " + kind + ".key -out converted.key -passout pass:secret");
        Path converted = folder.resolve("converted.key");
        Files.writeString(converted, Files.readString(converted).replace("\n", "\r\n"));

        assertThat(read(kind + ".crt", "converted.key", "secret").chain()).hasSize(1);
    }

    @Test
    void oneFileMayHoldTheKeyAndTheChainAmongOtherText() throws Exception {
        Files.writeString(
                folder.resolve("all.pem"),
                "Bag Attributes\n" + text("ec.key") + text("ec.crt") + "issuer:\n" + text("rsa.crt"));

        assertThat(read("all.pem", "all.pem", "").chain())
                .extracting(certificate -> certificate.getPublicKey().getAlgorithm())
                .containsExactly("EC", "RSA");
    }

    @Test
    void aFaultNamesItsFileAndCause() throws Exception {
        OpenSsl.run(folder, "pkcs8 -topk8 -in ec.key -out locked.key -passout pass:secret");
        OpenSsl.run(folder, "genpkey -algorithm ec -pkeyopt ec_paramgen_curve:P-384 -out other.key");
        Files.writeString(folder.resolve("cut.crt"), text("rsa.crt").replaceFirst("\n.*\n", "\n"));

        assertThatThrownBy(() -> read("ec.crt", "none.key", "")).hasMessageEndingWith("none.key: no such file");
        assertThatThrownBy(() -> read("ec.key", "ec.key", "")).hasMessageContaining("ec.key has no certificate");
        assertThatThrownBy(() -> read("cut.crt", "rsa.key", ""))
                .hasMessageContaining("cut.crt has a damaged certificate");
        assertThatThrownBy(() -> read("ec.crt", "ec.crt", "")).hasMessageContaining("ec.crt has no private key");
        assertThatThrownBy(() -> read("ec.crt", "rsa.key", "")).hasMessageContaining("rsa.key is not the key of");
        assertThatThrownBy(() -> read("ec.crt", "other.key", "")).hasMessageContaining("other.key is not the key of");
        assertThatThrownBy(() -> read("ec.crt", "locked.key", "")).hasMessageContaining("no password is given");
        assertThatThrownBy(() -> read("ec.crt", "locked.key", "wrong")).hasMessageContaining("the password is wrong");
    }

    @Test
    void ofAFolderOnlyTheHashedNamesAreTrusted() throws Exception {
        Path authorities = Files.createDirectory(folder.resolve("authorities"));
        Files.copy(folder.resolve("ec.crt"), authorities.resolve("ec.crt"));
        assertThatThrownBy(() -> Authorities.read(null, authorities)).hasMessageContaining("openssl rehash");

        OpenSsl.run(folder, "rehash authorities");
        Files.copy(folder.resolve("rsa.crt"), authorities.resolve("rsa.crt"));
        assertThat(Authorities.read(null, authorities).getAcceptedIssuers())
                .containsExactlyElementsOf(read("ec.crt", "ec.key", "").chain());
    }

    private String text(String file) throws IOException {
        return Files.readString(folder.resolve(file));
    }

    private Identity read(String certificate, String key, String password) throws IOException {
        return Identity.read(folder.resolve(certificate), folder.resolve(key), password);
    }
}
