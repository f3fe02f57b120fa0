package io.mortise.client.tls;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.List;
import javax.net.ssl.X509KeyManager;

/** A certificate chain, and the private key of its first certificate. */
public final class Identity {

    private final List<X509Certificate> chain;
    private final PrivateKey key;

    private Identity(List<X509Certificate> chain, PrivateKey key) {
        this.chain = chain;
        this.key = key;
    }

    /**
     * Reads two PEM files, which may be the same one, and checks that they belong together.
     *
     * @param keyFile in PKCS#8, PKCS#1 or SEC 1 form
     * @param password for an encrypted key, or else empty
     */
    public static Identity read(Path certificateFile, Path keyFile, String password) throws IOException {
        List<X509Certificate> chain = PemBlock.certificatesIn(certificateFile);
        if (chain.isEmpty()) {
            throw new IOException(certificateFile + " has no certificate in PEM form");
        }
        PemBlock block = PemBlock.allIn(keyFile).stream()
                .filter(candidate -> candidate.label().endsWith("PRIVATE KEY"))
                .findFirst()
                .orElseThrow(() -> new IOException(keyFile + " has no private key in PEM form"));
        boolean encrypted = KeyEncryption.isEncrypted(block);
        if (encrypted && password.isEmpty()) {
            throw new IOException(keyFile + " is encrypted, and no password is given");
        }
        String mismatch =
                keyFile + " is not the key of " + certificateFile + (encrypted ? ", or the password is wrong" : "");
        try {
            byte[] encoded = encrypted ? KeyEncryption.decrypt(block, password) : block.decode();
            PublicKey publicKey = chain.get(0).getPublicKey();
            PrivateKey key = KeyFactory.getInstance(publicKey.getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(asPkcs8(block.label(), encoded, publicKey)));
            if (arePair(key, publicKey)) {
                return new Identity(chain, key);
            }
        } catch (GeneralSecurityException e) {
            throw new IOException(mismatch, e);
        } catch (IOException | IllegalArgumentException e) {
            throw new IOException("Cannot read the key in " + keyFile + ": " + e.getMessage(), e);
        }
        throw new IOException(mismatch);
    }

    /** Returns a key manager that presents this identity to every peer that accepts its type of key. */
    public X509KeyManager keyManager() {
        return new IdentityKeyManager(() -> this);
    }

    /** Returns the certificates, starting with this identity's own. */
    public List<X509Certificate> chain() {
        return List.copyOf(chain);
    }

    PrivateKey key() {
        return key;
    }

    /** PKCS#1 and SEC 1 lack only the wrapper that names the algorithm, which the certificate also names. */
    private static byte[] asPkcs8(String label, byte[] encoded, PublicKey publicKey) throws IOException {
        if (label.equals("PRIVATE KEY") || label.equals("ENCRYPTED PRIVATE KEY")) {
            return encoded;
        }
        Der algorithm = Der.read(publicKey.getEncoded()).part(0);
        return Der.of(Der.SEQUENCE, Der.of(Der.INTEGER, new byte[] {0}), algorithm, Der.of(Der.OCTETS, encoded))
                .encode();
    }

    private static boolean arePair(PrivateKey key, PublicKey publicKey) throws GeneralSecurityException {
        if (key instanceof RSAKey privateRsa && publicKey instanceof RSAKey publicRsa) {
            return privateRsa.getModulus().equals(publicRsa.getModulus());
        }
        Signature signature =
                Signature.getInstance(key.getAlgorithm().equals("EC") ? "SHA256withECDSA" : key.getAlgorithm());
        signature.initSign(key);
        signature.update(publicKey.getEncoded());
        byte[] signed = signature.sign();
        signature.initVerify(publicKey);
        signature.update(publicKey.getEncoded());
        return signature.verify(signed);
    }
}
