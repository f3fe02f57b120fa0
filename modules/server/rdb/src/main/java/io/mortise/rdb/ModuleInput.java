package io.mortise.rdb;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.RdbCodec;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.function.Consumer;

/**
 * The fields of a module's value or auxiliary record in an RDB. Each field starts with its kind, so a value can be read
 * without knowing its type.
 */
class ModuleInput implements RdbCodec.Input {

    static final int END = 0;
    static final int SIGNED = 1;
    static final int UNSIGNED = 2;
    static final int FLOAT = 3;
    static final int DOUBLE = 4;
    static final int STRING = 5;

    private final RdbInput input;
    private final ModuleId id;
    private long stringBytes;

    ModuleInput(RdbInput input, ModuleId id) {
        this.input = input;
        this.id = id;
    }

    static void read(RdbInput input, Consumer<ModuleInput> reader) throws IOException {
        new ModuleInput(input, ModuleId.of(input.number())).passTo(reader);
    }

    /** Reads past fields that no module ID precedes. */
    static void skipFields(RdbInput input) throws IOException {
        new ModuleInput(input, ModuleId.of(0)).passTo(ModuleInput::skip);
    }

    /** Has the reader read the fields. Whatever it finds wrong with them is reported as damage. */
    final void passTo(Consumer<ModuleInput> reader) throws IOException {
        try {
            reader.accept(this);
            expect(END);
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        } catch (CommandException noRoom) {
            throw noRoom;
        } catch (RuntimeException e) {
            String reason = e instanceof IllegalArgumentException ? e.getMessage() : e.toString();
            throw input.damage("A value of the type " + typeName() + " is damaged: " + reason);
        }
    }

    String typeName() {
        return id.typeName();
    }

    /** The total length of the strings that have been read, which may be far more than they take compressed. */
    long stringBytes() {
        return stringBytes;
    }

    @Override
    public int encodingVersion() {
        return id.encodingVersion();
    }

    @Override
    public boolean hasNext() {
        return nextKind() != END;
    }

    @Override
    public long integer() {
        expect(nextKind() == SIGNED ? SIGNED : UNSIGNED);
        return unchecked(this::readInteger);
    }

    @Override
    public float float32() {
        expect(FLOAT);
        return Float.intBitsToFloat(unchecked(() -> (int) input.signed(Float.BYTES)));
    }

    @Override
    public double float64() {
        expect(DOUBLE);
        return Double.longBitsToDouble(unchecked(() -> input.signed(Double.BYTES)));
    }

    @Override
    public Bytes string() {
        expect(STRING);
        Bytes string = unchecked(this::readString);
        stringBytes += string.length();
        return string;
    }

    @Override
    public void copyTo(RdbCodec.Output output) {
        while (hasNext()) {
            switch (nextKind()) {
                case FLOAT -> output.float32(float32());
                case DOUBLE -> output.float64(float64());
                case STRING -> output.string(string());
                default -> output.integer(integer());
            }
        }
    }

    /** Reads the remaining fields, and drops them. */
    void skip() {
        copyTo(new RdbCodec.Output() {
            @Override
            public void integer(long number) {}

            @Override
            public void float32(float number) {}

            @Override
            public void float64(double number) {}

            @Override
            public void string(Bytes string) {}
        });
    }

    int nextKind() {
        return unchecked(input::peek);
    }

    int readKind() {
        return unchecked(input::unsignedByte);
    }

    long readInteger() throws IOException {
        return input.number();
    }

    Bytes readString() throws IOException {
        return input.string();
    }

    private void expect(int kind) {
        int found = readKind();
        if (found != kind) {
            throw new IllegalArgumentException(
                    found == END
                            ? "a field is missing"
                            : kind == END ? "it has too many fields" : "a field is of the wrong kind");
        }
    }

    private static <T> T unchecked(Read<T> read) {
        try {
            return read.get();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private interface Read<T> {
        T get() throws IOException;
    }
}
