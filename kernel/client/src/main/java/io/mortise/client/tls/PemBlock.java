package io.mortise.client.tls;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The text between a {@code BEGIN} and an {@code END} line of a PEM file.
 *
 * @param label the type that those lines name, such as {@code CERTIFICATE}
 * @param body any headers, then Base64
 */
record PemBlock(String label, String body) {

    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);

    private static final long MAX_FILE_SIZE = 16 << 20;

    static List<PemBlock> allIn(Path file) throws IOException {
        if (!Files.isRegularFile(file)) {
            throw new IOException(file + ": no such file");
        }
        if (Files.size(file) > MAX_FILE_SIZE) {
            throw new IOException(file + " is too large to be a PEM file");
        }
        try {
            return BLOCK.matcher(Files.readString(file, StandardCharsets.ISO_8859_1))
                    .results()
                    .map(block -> new PemBlock(block.group(1), block.group(2)))
                    .toList();
        } catch (AccessDeniedException e) {
            throw new IOException(file + ": permission denied", e);
        }
    }

    /** The file's certificates in their order. There may be none. */
    static List<X509Certificate> certificatesIn(Path file) throws IOException {
        List<X509Certificate> certificates = new ArrayList<>();
        for (PemBlock block : allIn(file)) {
            try {
                if (block.label.equals("CERTIFICATE")) {
                    certificates.add((X509Certificate) CertificateFactory.getInstance("X.509")
                            .generateCertificate(new ByteArrayInputStream(block.decode())));
                }
            } catch (CertificateException | IllegalArgumentException e) {
                throw new IOException(file + " has a damaged certificate: " + e.getMessage(), e);
            }
        }
        return certificates;
    }

    Optional<String> header(String name) {
        Matcher line = Pattern.compile(name + ":(.*)").matcher(body);
        return line.find() ? Optional.of(line.group(1).strip()) : Optional.empty();
    }

    byte[] decode() {
        return Base64.getMimeDecoder().decode(body.replaceAll("[\\w-]+:.*", ""));
    }
}
