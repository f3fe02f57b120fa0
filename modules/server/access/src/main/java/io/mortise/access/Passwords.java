package io.mortise.access;

import io.mortise.access.RuleException.Fault;
import io.mortise.api.bytes.Bytes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** A user's passwords, of which only the SHA-256 hashes are kept, in hexadecimal. */
final class Passwords {

    private final Set<String> hashes = new LinkedHashSet<>();
    private boolean any;

    static String hash(Bytes password) {
        return HexFormat.of().formatHex(digest(password));
    }

    void copyFrom(Passwords other) {
        reset(other.any);
        hashes.addAll(other.hashes);
    }

    void reset(boolean acceptsAny) {
        any = acceptsAny;
        hashes.clear();
    }

    void add(String hash) {
        hashes.add(checked(hash));
        any = false;
    }

    void remove(String hash) {
        if (!hashes.remove(checked(hash))) {
            throw new RuleException(Fault.NO_SUCH_PASSWORD);
        }
    }

    boolean acceptsAny() {
        return any;
    }

    /** Compares in constant time, so that timing reveals nothing about the password. */
    boolean accepts(Bytes guess) {
        byte[] digest = digest(guess);
        boolean matches = any;
        for (String hash : hashes) {
            matches |= MessageDigest.isEqual(digest, HexFormat.of().parseHex(hash));
        }
        return matches;
    }

    List<String> hashes() {
        return List.copyOf(hashes);
    }

    private static String checked(String hash) {
        if (!hash.matches("[0-9a-f]{64}")) {
            throw new RuleException(Fault.BAD_HASH);
        }
        return hash;
    }

    private static byte[] digest(Bytes password) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(password.array(), password.offset(), password.length());
            return digest.digest();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-256", e);
        }
    }
}
