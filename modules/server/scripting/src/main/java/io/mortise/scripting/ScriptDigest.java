package io.mortise.scripting;

import io.mortise.api.bytes.Bytes;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** The SHA-1 digest that identifies a script. */
final class ScriptDigest {

    static final int LENGTH = 40;

    private ScriptDigest() {}

    /** SHA-1, in lower-case hexadecimal. */
    static Bytes of(Bytes source) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-1");
            digest.update(source.array(), source.offset(), source.length());
            return Bytes.of(HexFormat.of().formatHex(digest.digest()));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JVM has SHA-1", e);
        }
    }
}
