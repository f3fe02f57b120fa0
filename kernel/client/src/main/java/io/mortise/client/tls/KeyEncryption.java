package io.mortise.client.tls;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import javax.crypto.Cipher;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.IvParameterSpec;
import javax.crypto.spec.PBEKeySpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * The two ways in which OpenSSL encrypts a private key: PBES2 of RFC 8018, and the traditional format with a
 * {@code DEK-Info} header. The JDK reads neither the traditional format nor PBES2 with triple DES, which was long the
 * default of {@code openssl req}.
 */
final class KeyEncryption {

    private static final String PBES2 = "2a864886f70d01050d";
    private static final String PBKDF2 = "2a864886f70d01050c";
    private static final String HMAC_SHA1 = "2a864886f70d0207";
    private static final Map<String, String> DERIVATIONS = Map.of(
            HMAC_SHA1,
            "PBKDF2WithHmacSHA1",
            "2a864886f70d0209",
            "PBKDF2WithHmacSHA256",
            "2a864886f70d020a",
            "PBKDF2WithHmacSHA384",
            "2a864886f70d020b",
            "PBKDF2WithHmacSHA512");

    private static final int SALT_BYTES = 8;

    private KeyEncryption() {}

    static boolean isEncrypted(PemBlock block) {
        return block.label().startsWith("ENCRYPTED") || block.header("DEK-Info").isPresent();
    }

    static byte[] decrypt(PemBlock block, String password) throws IOException, GeneralSecurityException {
        Optional<String> header = block.header("DEK-Info");
        return header.isPresent()
                ? decryptTraditional(block.decode(), header.get(), password)
                : decryptPbes2(Der.read(block.decode()), password);
    }

    private static byte[] decryptPbes2(Der whole, String password) throws IOException, GeneralSecurityException {
        Der scheme = whole.part(0);
        if (!scheme.part(0).hex().equals(PBES2)
                || !scheme.part(1).part(0).part(0).hex().equals(PBKDF2)) {
            throw unsupported();
        }
        Der derivation = scheme.part(1).part(0).part(1);
        Der encryption = scheme.part(1).part(1);
        String identifier = encryption.part(0).hex();
        BlockCipher cipher = BlockCipher.find(candidate -> candidate.identifier.equals(identifier));
        int rounds = new BigInteger(derivation.part(1).content()).intValue();
        PBEKeySpec input = new PBEKeySpec(
                password.toCharArray(), derivation.part(0).content(), rounds, cipher.keyBytes * Byte.SIZE);
        byte[] key = factoryFor(derivation.parts()).generateSecret(input).getEncoded();
        return cipher.decrypt(key, encryption.part(1).content(), whole.part(1).content());
    }

    /** The hash is the last of the parameters, unless it is the default one. */
    private static SecretKeyFactory factoryFor(List<Der> parameters) throws IOException, GeneralSecurityException {
        Der last = parameters.get(parameters.size() - 1);
        String name = DERIVATIONS.get(last.tag() == Der.SEQUENCE ? last.part(0).hex() : HMAC_SHA1);
        if (name == null) {
            throw unsupported();
        }
        return SecretKeyFactory.getInstance(name);
    }

    /** The key is a chain of MD5 hashes, each over the previous hash, the password and the start of the IV. */
    private static byte[] decryptTraditional(byte[] encrypted, String header, String password)
            throws IOException, GeneralSecurityException {
        BlockCipher cipher = BlockCipher.find(candidate -> header.startsWith(candidate.openSslName + ","));
        byte[] iv = HexFormat.of().parseHex(header.substring(header.indexOf(',') + 1));
        MessageDigest md5 = MessageDigest.getInstance("MD5");
        ByteArrayOutputStream key = new ByteArrayOutputStream();
        for (byte[] hash = {}; key.size() < cipher.keyBytes; key.writeBytes(hash)) {
            md5.update(hash);
            md5.update(password.getBytes(StandardCharsets.UTF_8));
            md5.update(iv, 0, SALT_BYTES);
            hash = md5.digest();
        }
        return cipher.decrypt(key.toByteArray(), iv, encrypted);
    }

    private static IOException unsupported() {
        return new IOException("its encryption is not supported; convert it with: openssl pkcs8 -topk8 -v2 aes256");
    }

    private enum BlockCipher {
        AES_128("AES-128-CBC", "608648016503040102", "AES", 16),
        AES_192("AES-192-CBC", "608648016503040116", "AES", 24),
        AES_256("AES-256-CBC", "60864801650304012a", "AES", 32),
        TRIPLE_DES("DES-EDE3-CBC", "2a864886f70d0307", "DESede", 24);

        final String openSslName;
        final String identifier;
        final String algorithm;
        final int keyBytes;

        BlockCipher(String openSslName, String identifier, String algorithm, int keyBytes) {
            this.openSslName = openSslName;
            this.identifier = identifier;
            this.algorithm = algorithm;
            this.keyBytes = keyBytes;
        }

        static BlockCipher find(Predicate<BlockCipher> test) throws IOException {
            return Stream.of(values()).filter(test).findFirst().orElseThrow(KeyEncryption::unsupported);
        }

        byte[] decrypt(byte[] key, byte[] iv, byte[] encrypted) throws GeneralSecurityException {
            Cipher cipher = Cipher.getInstance(algorithm + "/CBC/PKCS5Padding");
            cipher.init(Cipher.DECRYPT_MODE, new SecretKeySpec(key, 0, keyBytes, algorithm), new IvParameterSpec(iv));
            return cipher.doFinal(encrypted);
        }
    }
}
