package io.mortise.coordination;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Reads what an {@link Encoder} wrote. Reading past the end throws {@link IllegalArgumentException}. */
public final class Decoder {

    private final ByteBuffer buffer;

    public Decoder(byte[] bytes) {
        buffer = ByteBuffer.wrap(bytes);
    }

    public long number() {
        available(Long.BYTES);
        return buffer.getLong();
    }

    public byte[] bytes() {
        byte[] value = new byte[available(number())];
        buffer.get(value);
        return value;
    }

    public String text() {
        return new String(bytes(), UTF_8);
    }

    public Address address() {
        return new Address(text(), (int) number());
    }

    /** Reads the number of values, and then calls the reader for each one. */
    public <T> List<T> each(Supplier<T> reader) {
        List<T> values = new ArrayList<>();
        for (int left = available(number()); left > 0; left--) {
            values.add(reader.get());
        }
        return values;
    }

    /** Whether a field is left. A later version may add fields at the end of a message, which earlier ones ignore. */
    public boolean hasMore() {
        return buffer.hasRemaining();
    }

    private int available(long length) {
        if (length < 0 || length > buffer.remaining()) {
            throw new IllegalArgumentException("the data ends too early");
        }
        return (int) length;
    }
}
