package io.mortise.client.tls;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** One value in ASN.1's distinguished encoding rules (DER): a tag, a length and the content, which may be further values. */
public final class Der {

    public static final int INTEGER = 0x02;
    public static final int OCTETS = 0x04;
    public static final int SEQUENCE = 0x30;

    /** In the first byte of a length, this bit means that the other bits give the number of length bytes that follow. */
    private static final int LONG_FORM = 0x80;

    private final int tag;
    private final byte[] content;

    private Der(int tag, byte[] content) {
        this.tag = tag;
        this.content = content;
    }

    /** A value with that content. */
    public static Der of(int tag, byte[] content) {
        return new Der(tag, content.clone());
    }

    /** A value that consists of other values. */
    public static Der of(int tag, Der... parts) {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        for (Der part : parts) {
            content.writeBytes(part.encode());
        }
        return new Der(tag, content.toByteArray());
    }

    /** The value at the start of the bytes. */
    public static Der read(byte[] encoded) throws IOException {
        return read(ByteBuffer.wrap(encoded));
    }

    private static Der read(ByteBuffer input) throws IOException {
        int tag = take(input, 1)[0] & 0xff;
        int first = take(input, 1)[0] & 0xff;
        int length = first < LONG_FORM ? first : new BigInteger(1, take(input, first - LONG_FORM)).intValue();
        return new Der(tag, take(input, length));
    }

    private static byte[] take(ByteBuffer input, int count) throws IOException {
        if (count < 0 || count > input.remaining()) {
            throw new IOException("its encoding is cut short");
        }
        byte[] bytes = new byte[count];
        input.get(bytes);
        return bytes;
    }

    /** The tag, the length and the content. */
    public byte[] encode() {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        output.write(tag);
        if (content.length < LONG_FORM) {
            output.write(content.length);
        } else {
            int count = Integer.BYTES - Integer.numberOfLeadingZeros(content.length) / Byte.SIZE;
            output.write(LONG_FORM + count);
            output.write(
                    ByteBuffer.allocate(Integer.BYTES).putInt(content.length).array(), Integer.BYTES - count, count);
        }
        output.writeBytes(content);
        return output.toByteArray();
    }

    List<Der> parts() throws IOException {
        List<Der> parts = new ArrayList<>();
        for (ByteBuffer input = ByteBuffer.wrap(content); input.hasRemaining(); ) {
            parts.add(read(input));
        }
        return parts;
    }

    Der part(int index) throws IOException {
        List<Der> parts = parts();
        if (index >= parts.size()) {
            throw new IOException("its encoding lacks a part");
        }
        return parts.get(index);
    }

    int tag() {
        return tag;
    }

    byte[] content() {
        return content.clone();
    }

    /** The content in hexadecimal, for comparing object identifiers. */
    String hex() {
        return HexFormat.of().formatHex(content);
    }
}
