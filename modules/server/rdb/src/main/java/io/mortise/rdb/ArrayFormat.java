package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.keyspace.RdbCodec;
import java.io.IOException;
import java.util.function.Consumer;

/**
 * Translates between Redis's form of an array and the fields that {@link RdbCodec#ARRAY} describes. An array is a core type
 * in Redis, so its fields do not state their kinds. After the translation it is treated like any module's value.
 *
 * <pre>
 * | count | 0, or 1 and the last inserted index | index | form | value | index | form | value | ...
 * value:  a string, or 8 bytes of an integer or a double
 * </pre>
 */
final class ArrayFormat {

    private static final int STRING_FORM = 0;
    private static final int INTEGER_FORM = 1;
    private static final int DOUBLE_FORM = 2;
    private static final int SHORT_STRING_FORM = 3;

    /** How many fields come before the first element. */
    private static final int HEADER_FIELDS = 2;

    private ArrayFormat() {}

    static void read(RdbInput input, Consumer<ModuleInput> reader) throws IOException {
        long count = input.length();
        input.check(count > 0 && count < Long.MAX_VALUE / 4, "An array's count is out of range");
        long hasInserted = input.length();
        input.check(hasInserted <= 1, "An array's insert position is damaged");
        new Input(input, count, hasInserted == 0 ? 0 : input.number() + 1).passTo(reader);
    }

    /** Writes every value as a string. Redis chooses its own form as it loads the value. */
    static void write(RdbOutput output, Consumer<RdbCodec.Output> fields) {
        fields.accept(new RdbCodec.Output() {
            private long integers;

            @Override
            public void integer(long number) {
                if (++integers != HEADER_FIELDS || number == 0) {
                    output.number(number);
                } else {
                    output.number(1);
                    output.number(number - 1);
                }
            }

            @Override
            public void float32(float number) {
                float64(number);
            }

            @Override
            public void float64(double number) {
                throw new IllegalArgumentException("An array has only integers and strings as fields");
            }

            @Override
            public void string(Bytes string) {
                output.number(STRING_FORM);
                output.string(string);
            }
        });
    }

    private static final class Input extends ModuleInput {

        private final RdbInput input;
        private final long count;
        private final long nextInsertIndex;
        private long fieldsRead;

        Input(RdbInput input, long count, long nextInsertIndex) {
            super(input, new ModuleId(RdbCodec.ARRAY, 0));
            this.input = input;
            this.count = count;
            this.nextInsertIndex = nextInsertIndex;
        }

        @Override
        int nextKind() {
            if (fieldsRead >= HEADER_FIELDS + 2 * count) {
                return END;
            }
            return fieldsRead < HEADER_FIELDS || fieldsRead % 2 == 0 ? UNSIGNED : STRING;
        }

        @Override
        int readKind() {
            int kind = nextKind();
            fieldsRead++;
            return kind;
        }

        @Override
        long readInteger() throws IOException {
            return fieldsRead > HEADER_FIELDS ? input.number() : fieldsRead == 1 ? count : nextInsertIndex;
        }

        @Override
        Bytes readString() throws IOException {
            return switch (input.unsignedByte()) {
                case STRING_FORM, SHORT_STRING_FORM -> input.string();
                case INTEGER_FORM -> Bytes.of(input.signed(Long.BYTES));
                case DOUBLE_FORM -> text(Double.longBitsToDouble(input.signed(Long.BYTES)));
                default -> throw new IllegalArgumentException("an element has an unknown form");
            };
        }

        /** Redis keeps a whole number as a double only if the client has written it with {@code .0}. */
        private static Bytes text(double number) {
            String text = Doubles.format(number).toString();
            return Bytes.of(Double.isFinite(number) && !text.contains(".") && !text.contains("e") ? text + ".0" : text);
        }
    }
}
