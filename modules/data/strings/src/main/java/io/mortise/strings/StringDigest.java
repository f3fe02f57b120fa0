package io.mortise.strings;

import com.dynatrace.hash4j.hashing.HashStream64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.StringValue;
import java.util.HexFormat;

/** The digest of a string, with which a client can test a long value without sending it: XXH3 in 16 hexadecimal digits. */
final class StringDigest {
    private static final int DIGITS = 16;
    private static final int CHUNK_BYTES = 64 << 10;

    private StringDigest() {}

    /** A long string is read in chunks, because it may be larger than the Java heap. */
    static String of(StringValue string) {
        int size = (int) string.size();
        if (size <= CHUNK_BYTES) {
            Bytes whole = string.bytes();
            return HexFormat.of().toHexDigits(Hashing.xxh3_64().hashBytesToLong(whole.array(), whole.offset(), size));
        }
        HashStream64 hash = Hashing.xxh3_64().hashStream();
        for (long offset = 0; offset < size; offset += CHUNK_BYTES) {
            Bytes chunk = string.read((int) offset, (int) Math.min(CHUNK_BYTES, size - offset));
            hash.putBytes(chunk.array(), chunk.offset(), chunk.length());
        }
        return HexFormat.of().toHexDigits(hash.getAsLong());
    }

    /** Returns whether the key holds a string with that digest. As in Redis, a missing key leaves the digest unchecked. */
    static boolean isStored(Keyspace keyspace, Key key, Bytes digest) {
        StringValue string = keyspace.string(key);
        if (!keyspace.exists(key)) {
            return false;
        }
        if (digest.length() != DIGITS) {
            throw new CommandException("ERR must be exactly " + DIGITS + " hexadecimal characters");
        }
        return digest.is(of(string));
    }
}
