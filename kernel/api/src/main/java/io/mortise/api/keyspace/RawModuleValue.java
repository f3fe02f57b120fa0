package io.mortise.api.keyspace;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedMapValue;
import java.io.BufferedOutputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.SequenceInputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Enumeration;
import java.util.function.Consumer;

/**
 * The fields of a Redis module's value, kept as they came from an RDB file because no bundle could decode them. It also
 * lets the unit tests of an {@link RdbCodec} work without a server.
 *
 * <pre>
 * | encoding version: 2 | kind: 1 | field | kind: 1 | field | ... | END |
 * field:  an integer or a double: 8,   a float: 4,   or   | length: 4 | bytes |
 * </pre>
 *
 * In a key, these bytes are cut into blocks. Each block is a value of the map, and its field is its 4-byte number.
 */
public final class RawModuleValue {

    /**
     * The name of the {@link PersistentState} that keeps the modules' auxiliary records of an RDB file, such as the
     * definitions of search indexes. An entry's name is the module type's name, a colon, and {@code 1} for a record that
     * precedes the keys or {@code 2} for one that follows them. Its value is for {@link #open(Bytes)}. The server writes
     * the records back until a bundle deletes them.
     */
    public static final String AUXILIARY_STATE = "module-aux";

    private static final int BLOCK_BYTES = 8192;
    private static final int END = 0;
    private static final int INTEGER = 2;
    private static final int FLOAT = 3;
    private static final int DOUBLE = 4;
    private static final int STRING = 5;

    private RawModuleValue() {}

    /** Returns the fields that the action writes. */
    public static Bytes encode(int encodingVersion, Consumer<RdbCodec.Output> fields) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new Encoder(bytes).writeAll(encodingVersion, fields);
        return Bytes.wrap(bytes.toByteArray());
    }

    /** Stores the fields that the action writes in an empty map. */
    public static void store(int encodingVersion, Consumer<RdbCodec.Output> fields, SortedMapValue target) {
        new Encoder(new BufferedOutputStream(new BlockWriter(target), BLOCK_BYTES)).writeAll(encodingVersion, fields);
    }

    /** Reads what {@link #encode} has returned. */
    public static RdbCodec.Input open(Bytes encoded) {
        return new Decoder(stream(encoded));
    }

    /** Reads what {@link #store} has stored. The map must not change meanwhile. */
    @SuppressWarnings("JdkObsolete") // SequenceInputStream takes nothing else.
    public static RdbCodec.Input open(SortedMapValue stored) {
        return new Decoder(new SequenceInputStream(new Enumeration<InputStream>() {
            private long rank;

            @Override
            public boolean hasMoreElements() {
                return rank < stored.size();
            }

            @Override
            public InputStream nextElement() {
                return stream(requireNonNull(stored.get(stored.field(rank++))));
            }
        }));
    }

    private static InputStream stream(Bytes bytes) {
        return new ByteArrayInputStream(bytes.array(), bytes.offset(), bytes.length());
    }

    /** Makes each write a field of the map. */
    private static final class BlockWriter extends OutputStream {

        private final SortedMapValue target;
        private int blocks;

        BlockWriter(SortedMapValue target) {
            this.target = target;
        }

        @Override
        public void write(int oneByte) {
            write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] array, int offset, int length) {
            byte[] field = ByteBuffer.allocate(Integer.BYTES).putInt(blocks++).array();
            target.put(Bytes.wrap(field), Bytes.wrap(array, offset, length));
        }
    }

    private record Encoder(OutputStream target) implements RdbCodec.Output {

        void writeAll(int encodingVersion, Consumer<RdbCodec.Output> fields) {
            number(encodingVersion, Short.BYTES);
            fields.accept(this);
            number(END, 1);
            try {
                target.flush();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }

        @Override
        public void integer(long number) {
            field(INTEGER, number, Long.BYTES);
        }

        @Override
        public void float32(float number) {
            field(FLOAT, Float.floatToRawIntBits(number), Float.BYTES);
        }

        @Override
        public void float64(double number) {
            field(DOUBLE, Double.doubleToRawLongBits(number), Double.BYTES);
        }

        @Override
        public void string(Bytes string) {
            field(STRING, string.length(), Integer.BYTES);
            write(string);
        }

        private void field(int kind, long bits, int width) {
            number(kind, 1);
            number(bits, width);
        }

        private void number(long bits, int width) {
            write(Bytes.wrap(ByteBuffer.allocate(Long.BYTES).putLong(bits).array(), Long.BYTES - width, width));
        }

        private void write(Bytes bytes) {
            try {
                target.write(bytes.array(), bytes.offset(), bytes.length());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    private static final class Decoder implements RdbCodec.Input {

        private final InputStream source;
        private final int encodingVersion;
        private int nextKind;

        Decoder(InputStream source) {
            this.source = source;
            this.encodingVersion = take(Short.BYTES).getShort();
            this.nextKind = take(1).get();
        }

        @Override
        public int encodingVersion() {
            return encodingVersion;
        }

        @Override
        public boolean hasNext() {
            return nextKind != END;
        }

        @Override
        public long integer() {
            return field(INTEGER, Long.BYTES).getLong();
        }

        @Override
        public float float32() {
            return field(FLOAT, Float.BYTES).getFloat();
        }

        @Override
        public double float64() {
            return field(DOUBLE, Double.BYTES).getDouble();
        }

        @Override
        public Bytes string() {
            expect(STRING);
            return Bytes.wrap(field(STRING, take(Integer.BYTES).getInt()).array());
        }

        @Override
        public void copyTo(RdbCodec.Output output) {
            while (hasNext()) {
                switch (nextKind) {
                    case INTEGER -> output.integer(integer());
                    case FLOAT -> output.float32(float32());
                    case DOUBLE -> output.float64(float64());
                    default -> output.string(string());
                }
            }
        }

        private ByteBuffer field(int kind, int length) {
            expect(kind);
            ByteBuffer content = take(length);
            nextKind = take(1).get();
            return content;
        }

        private void expect(int kind) {
            if (nextKind != kind) {
                throw new IllegalArgumentException(hasNext() ? "a field is of the wrong kind" : "a field is missing");
            }
        }

        private ByteBuffer take(int length) {
            try {
                byte[] bytes = source.readNBytes(length);
                if (bytes.length < length) {
                    throw new IllegalArgumentException("the fields end early");
                }
                return ByteBuffer.wrap(bytes);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
