package io.mortise.coordination;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.function.Consumer;

/** Writes a command, snapshot or message as a row of fields, which a {@link Decoder} reads in the same order. */
public final class Encoder {

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    public Encoder number(long value) {
        bytes.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
        return this;
    }

    public Encoder bytes(byte[] value) {
        number(value.length);
        bytes.writeBytes(value);
        return this;
    }

    public Encoder text(String value) {
        return bytes(value.getBytes(UTF_8));
    }

    public Encoder address(Address value) {
        return text(value.host()).number(value.port());
    }

    /** Writes the number of values, and then calls the action to write each one. */
    public <T> Encoder each(Collection<T> values, Consumer<T> action) {
        number(values.size());
        values.forEach(action);
        return this;
    }

    public byte[] toArray() {
        return bytes.toByteArray();
    }
}
