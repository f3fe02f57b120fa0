package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.SortedMapValue;
import java.util.function.Consumer;

/** Writes what {@link ModuleInput} reads. */
record ModuleOutput(RdbOutput output) implements RdbCodec.Output {

    /** Writes the id, the fields that the action writes, and their end. */
    static void write(RdbOutput output, ModuleId id, Consumer<RdbCodec.Output> fields) {
        output.number(id.bits());
        fields.accept(new ModuleOutput(output));
        output.number(ModuleInput.END);
    }

    @Override
    public void integer(long number) {
        output.number(ModuleInput.UNSIGNED);
        output.number(number);
    }

    @Override
    public void float32(float number) {
        output.number(ModuleInput.FLOAT);
        output.littleEndian(Float.floatToRawIntBits(number), Float.BYTES);
    }

    @Override
    public void float64(double number) {
        output.number(ModuleInput.DOUBLE);
        output.littleEndian(Double.doubleToRawLongBits(number), Double.BYTES);
    }

    @Override
    public void string(Bytes string) {
        output.number(ModuleInput.STRING);
        output.string(string);
    }

    @Override
    public void string(SortedMapValue map, Bytes field) {
        output.number(ModuleInput.STRING);
        output.string(map.length(field), (offset, length) -> map.read(field, offset, length));
    }
}
