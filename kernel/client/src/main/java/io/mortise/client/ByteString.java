package io.mortise.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.mortise.api.bytes.Bytes;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/**
 * An immutable byte string, compared unsigned. Unlike the server's {@link Bytes}, which is a view,
 * it owns its array, and its {@code toString()} quotes and escapes every byte.
 */
public final class ByteString implements Comparable<ByteString> {
    private static final int MIN_ABBREVIATED_RUN = 32;

    private final byte[] content;

    private ByteString(byte[] content) {
        this.content = content;
    }

    /** Returns a copy of the given bytes. */
    public static ByteString of(byte[] content) {
        return new ByteString(content.clone());
    }

    /** Returns the text in UTF-8. */
    public static ByteString of(String text) {
        return new ByteString(text.getBytes(UTF_8));
    }

    /** Takes over an array that nobody will change. */
    static ByteString adopt(byte[] content) {
        return new ByteString(content);
    }

    /** Returns the same bytes, without a copy, as the type that the protocol module takes. */
    Bytes view() {
        return Bytes.wrap(content);
    }

    /** Returns the number of bytes. */
    public int length() {
        return content.length;
    }

    /** Returns a copy of the bytes. */
    public byte[] toArray() {
        return content.clone();
    }

    /** Returns the bytes read as UTF-8. */
    public String text() {
        return new String(content, UTF_8);
    }

    /** Returns the bytes as printable ASCII, with backslash escapes for all else. */
    public String escaped() {
        StringBuilder text = new StringBuilder();
        for (byte each : content) {
            switch (each) {
                case '\\' -> text.append("\\\\");
                case '\r' -> text.append("\\r");
                case '\n' -> text.append("\\n");
                case '\t' -> text.append("\\t");
                default ->
                    text.append(
                            each >= ' ' && each <= '~'
                                    ? Character.toString(each)
                                    : "\\x" + HexFormat.of().toHexDigits(each));
            }
        }
        return text.toString();
    }

    @Override
    public int compareTo(ByteString other) {
        return Arrays.compareUnsigned(content, other.content);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ByteString bytes && Arrays.equals(content, bytes.content);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(content);
    }

    /** Returns the escaped bytes in double quotes; a long run of one byte is written as {@code "x"*100}. */
    @Override
    public String toString() {
        int length = content.length;
        if (length >= MIN_ABBREVIATED_RUN && Arrays.equals(content, 0, length - 1, content, 1, length)) {
            return new ByteString(Arrays.copyOf(content, 1)) + "*" + length;
        }
        return '"' + escaped().replace("\"", "\\\"") + '"';
    }
}
