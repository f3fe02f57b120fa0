package io.mortise.rdb;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Pieces;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.RawModuleValue;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.SortedMapValue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Chooses how a module value is written to an RDB, and how one is stored when it is read.
 *
 * <ul>
 *   <li>A value whose type has an {@link RdbCodec} is written as Redis writes it, and decoded as it is read.
 *   <li>A Redis module's value that no bundle can decode is stored {@linkplain RawModuleValue raw}, and written back.
 *   <li>Any other value is written as its map, which every Mortise loads, under the module type {@code MortiseMV}:
 * </ul>
 *
 * <pre>
 * version 1:  | tag | field | offset | bytes | field | offset | bytes | ...
 * </pre>
 */
public final class ModuleValueFormat {

    private static final ModuleId MAP = new ModuleId("MortiseMV", 1);

    private ModuleValueFormat() {}

    /** Whether the value is written in the format of a Redis module. */
    public static boolean isForRedis(ModuleValue value, DataTypes types) {
        return value.version() == ModuleValue.RAW || codecType(value, types) != null;
    }

    /** Passes the value's fields to the output, as {@link #write} does. */
    public static void writeFields(ModuleValue value, DataTypes types, RdbCodec.Output output) {
        encode(value, types, (id, fields) -> fields.accept(output));
    }

    static void write(RdbOutput output, ModuleValue value, DataTypes types) {
        if (isArray(value, types)) {
            ArrayFormat.write(output, fields -> writeFields(value, types, fields));
        } else {
            encode(value, types, (id, fields) -> ModuleOutput.write(output, id, fields));
        }
    }

    /** Whether the value is written as Redis's array, and has the fields of {@link RdbCodec#ARRAY}. */
    public static boolean isArray(ModuleValue value, DataTypes types) {
        return value.typeName().equals(RdbCodec.ARRAY) && isForRedis(value, types);
    }

    /** Whether {@link #read} decodes the fields, and does not store them raw. */
    static boolean decodes(ModuleInput input, DataTypes types) {
        DataType type = types.named(input.typeName());
        RdbCodec codec = type == null ? null : type.codec();
        return isMap(input) || (codec != null && codec.reads(input.encodingVersion()));
    }

    /** Reads all fields into an empty map, after giving its tag to the consumer. */
    static void read(ModuleInput input, DataTypes types, Consumer<Bytes> tag, SortedMapValue target) {
        DataType type = types.named(input.typeName());
        if (isMap(input)) {
            tag.accept(checkedTag(input.string()));
            readMap(input, target);
        } else if (type != null && decodes(input, name -> type)) {
            tag.accept(type.tag());
            requireNonNull(type.codec()).read(input, target);
        } else {
            tag.accept(ModuleValue.tagOf(input.typeName(), ModuleValue.RAW));
            RawModuleValue.store(input.encodingVersion(), input::copyTo, target);
        }
        if (target.isEmpty()) {
            throw new IllegalArgumentException("it is empty");
        }
    }

    private static void encode(
            ModuleValue value, DataTypes types, BiConsumer<ModuleId, Consumer<RdbCodec.Output>> writer) {
        DataType type = codecType(value, types);
        if (value.version() == ModuleValue.RAW) {
            RdbCodec.Input raw = RawModuleValue.open(value);
            writer.accept(new ModuleId(value.typeName(), raw.encodingVersion()), raw::copyTo);
        } else if (type != null) {
            RdbCodec codec = requireNonNull(type.codec());
            writer.accept(new ModuleId(type.name(), codec.encodingVersion()), output -> codec.write(value, output));
        } else {
            writer.accept(MAP, output -> writeMap(value, output));
        }
    }

    /** The value's type, if its bundle has a codec for the version in which the value is stored. */
    private static @Nullable DataType codecType(ModuleValue value, DataTypes types) {
        DataType type = types.named(value.typeName());
        return type != null && type.codec() != null && type.tag().equals(value.tag()) ? type : null;
    }

    private static boolean isMap(ModuleInput input) {
        return MAP.equals(new ModuleId(input.typeName(), input.encodingVersion()));
    }

    private static void writeMap(ModuleValue value, RdbCodec.Output output) {
        output.string(value.tag());
        Pieces.forEachRun(value, (field, offset, run) -> {
            output.string(field);
            output.integer(offset);
            output.string(run);
        });
    }

    /** A run must continue its value, so that a short payload cannot ask for a huge one. */
    private static void readMap(ModuleInput input, SortedMapValue target) {
        while (input.hasNext()) {
            Bytes field = input.string();
            long offset = input.integer();
            if (offset != Math.max(0, target.length(field))) {
                throw new IllegalArgumentException("the parts of a value are out of order");
            }
            target.write(field, (int) offset, input.string());
        }
    }

    /** {@link DataType} refuses a bad name or version. */
    private static Bytes checkedTag(Bytes tag) {
        if (tag.isEmpty() || tag.length() > Byte.MAX_VALUE) {
            throw new IllegalArgumentException("its tag has an impossible length");
        }
        return new DataType(tag.slice(1, tag.length()).toString(), tag.at(0)).tag();
    }
}
