package io.mortise.testkit;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.mortise.client.tls.Authorities;
import io.mortise.client.tls.Der;
import io.mortise.client.tls.Identity;
import java.io.IOException;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.Signature;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import javax.net.ssl.KeyManager;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManager;
import javax.security.auth.x500.X500Principal;

/** The PEM files of a new authority, and of a certificate from it for {@code localhost} and 127.0.0.1, good for a day. */
public record Certificates(Path caFile, Path certFile, Path keyFile) {

    private static final int BITS = 0x03;
    private static final int TIME = 0x17;
    private static final int EXTENSIONS = 0xa3;

    private static final String VERSION_3 = "a003020102";
    private static final String ECDSA_WITH_SHA256 = "300a06082a8648ce3d040302";
    private static final String IS_AUTHORITY = "300f0603551d130101ff040530030101ff";
    private static final String NAMES_LOOPBACK = "301a0603551d110413301182096c6f63616c686f737487047f000001";

    /** Writes the files into the folder, which is made if need be. */
    public static Certificates create(Path folder) throws IOException {
        Files.createDirectories(folder);
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(256);
            Party authority = new Party("Test authority " + UUID.randomUUID(), generator.generateKeyPair(), 1);
            Party server = new Party("localhost", generator.generateKeyPair(), 2);
            return new Certificates(
                    write(folder.resolve("ca.crt"), "CERTIFICATE", authority.certify(authority, IS_AUTHORITY)),
                    write(folder.resolve("server.crt"), "CERTIFICATE", authority.certify(server, NAMES_LOOPBACK)),
                    write(
                            folder.resolve("server.key"),
                            "PRIVATE KEY",
                            server.keys.getPrivate().getEncoded()));
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    /** The flags that give Mortise or Redis these files. Add {@code --tls-port}. */
    public List<String> serverFlags() {
        return List.of(
                "--tls-ca-cert-file", caFile.toString(),
                "--tls-cert-file", certFile.toString(),
                "--tls-key-file", keyFile.toString());
    }

    /** A socket for {@code RespClient.connect}, which trusts the authority and shows the certificate. */
    public Socket socket() throws IOException {
        return socketShowing(Identity.read(certFile, keyFile, "").keyManager());
    }

    /** A socket that trusts the authority, and shows another certificate or none. */
    public Socket socketShowing(KeyManager... keys) throws IOException {
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(keys, new TrustManager[] {Authorities.read(caFile, null)}, null);
            return context.getSocketFactory().createSocket();
        } catch (GeneralSecurityException e) {
            throw new IOException(e);
        }
    }

    private static Path write(Path file, String label, byte[] content) throws IOException {
        String body = Base64.getMimeEncoder(64, new byte[] {'\n'}).encodeToString(content);
        return Files.writeString(file, "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(label, body, label));
    }

    private record Party(String name, KeyPair keys, int serial) {

        /** Signs a certificate as RFC 5280 lays it out. */
        byte[] certify(Party subject, String extension) throws IOException, GeneralSecurityException {
            ZonedDateTime now = ZonedDateTime.now(ZoneOffset.UTC);
            Der facts = Der.of(
                    Der.SEQUENCE,
                    constant(VERSION_3),
                    Der.of(Der.INTEGER, new byte[] {(byte) subject.serial}),
                    constant(ECDSA_WITH_SHA256),
                    distinguishedName(),
                    Der.of(Der.SEQUENCE, time(now.minusDays(1)), time(now.plusDays(1))),
                    subject.distinguishedName(),
                    Der.read(subject.keys.getPublic().getEncoded()),
                    Der.of(EXTENSIONS, Der.of(Der.SEQUENCE, constant(extension))));
            Signature signer = Signature.getInstance("SHA256withECDSA");
            signer.initSign(keys.getPrivate());
            signer.update(facts.encode());
            byte[] signature = signer.sign();
            byte[] bits = new byte[1 + signature.length];
            System.arraycopy(signature, 0, bits, 1, signature.length);
            return Der.of(Der.SEQUENCE, facts, constant(ECDSA_WITH_SHA256), Der.of(BITS, bits))
                    .encode();
        }

        private Der distinguishedName() throws IOException {
            return Der.read(new X500Principal("CN=" + name).getEncoded());
        }

        private static Der time(ZonedDateTime moment) {
            return Der.of(
                    TIME,
                    DateTimeFormatter.ofPattern("yyMMddHHmmss'Z'")
                            .format(moment)
                            .getBytes(US_ASCII));
        }

        private static Der constant(String hex) throws IOException {
            return Der.read(HexFormat.of().parseHex(hex));
        }
    }
}
