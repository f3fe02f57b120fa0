package io.mortise.rdb.commands;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.engine.Pieces;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ListValue.End;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import io.mortise.rdb.DataTypes;
import io.mortise.rdb.ModuleValueFormat;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;

/**
 * The 20-byte digest of {@code DEBUG DIGEST}, computed as in Redis. {@code add} XORs in the SHA-1 of some bytes, so the
 * order of calls does not matter. {@code mix} adds and then hashes the sum, so the order does matter. Only the presence
 * of an expiry time counts, not its value. Consumer groups do not count.
 */
final class DataDigest {

    private static final Bytes KEY_EXPIRES = Bytes.of("!!expire!!");
    private static final Bytes FIELD_EXPIRES = Bytes.of("!!hexpire!!");

    private static final Bytes EMPTY_POSITION = Bytes.of("(null)");
    private static final int ARRAY_TYPE_NUMBER = 7;

    /** Redis hashes each empty position of an array, which may take years. Past this many, a gap's length counts instead. */
    private static final long MAX_EMPTY_POSITIONS = 1 << 22;

    private final MessageDigest sha1;
    private byte[] sum = new byte[20];

    DataDigest() {
        try {
            sha1 = MessageDigest.getInstance("SHA-1");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-1", e);
        }
    }

    private DataDigest(MessageDigest sha1) {
        this.sha1 = sha1;
    }

    /** An empty digest for the same thread. */
    DataDigest fresh() {
        return new DataDigest(sha1);
    }

    void add(DataDigest part) {
        add(Bytes.wrap(part.sum));
    }

    DataDigest mix(Bytes bytes) {
        add(bytes);
        sum = sha1.digest(sum);
        return this;
    }

    void mix(int number) {
        mix(Bytes.wrap(ByteBuffer.allocate(Integer.BYTES).putInt(number).array()));
    }

    DataDigest mixValue(ValueType type, Value value, long expiresAt, DataTypes types) {
        mix(
                value instanceof ModuleValue module && ModuleValueFormat.isArray(module, types)
                        ? ARRAY_TYPE_NUMBER
                        : typeNumber(type));
        switch (type) {
            case STRING -> mixString((StringValue) value);
            case LIST ->
                ((ListValue) value).visit(0, End.RIGHT, element -> {
                    mix(element);
                    return true;
                });
            case SET -> ((SetValue) value).forEach(this::add);
            case SORTED_SET ->
                ((SortedSetValue) value)
                        .forEach((member, score) -> add(fresh().mix(member).mix(Doubles.formatShortest(score))));
            case HASH -> addFields((HashValue) value);
            case MODULE -> mixModuleValue((ModuleValue) value, types);
            case STREAM ->
                ((StreamValue) value).forEach((id, fields) -> {
                    mix(Bytes.of(id.toString().replace('-', '.')));
                    fields.forEach(this::mix);
                });
        }
        if (expiresAt != Expiry.NEVER) {
            add(KEY_EXPIRES);
        }
        return this;
    }

    @Override
    public String toString() {
        return HexFormat.of().formatHex(sum);
    }

    private void mixString(StringValue string) {
        Pieces.forEachRun(string, (run, offset) -> feed(run));
        mix(Bytes.EMPTY);
    }

    /** Unless the type's codec has a digest of its own, this covers the RDB fields, so a raw value has the same. */
    private void mixModuleValue(ModuleValue value, DataTypes types) {
        DataType type = types.named(value.typeName());
        RdbCodec codec = type != null && type.tag().equals(value.tag()) ? type.codec() : null;
        DataDigest groups = fresh();
        if (codec != null && codec.digest(value, groups::addGroup)) {
            add(groups);
        } else {
            ModuleValueFormat.writeFields(
                    value, types, ModuleValueFormat.isArray(value, types) ? new ArrayMixer() : new FieldMixer());
        }
    }

    private void addGroup(List<Bytes> strings) {
        DataDigest group = fresh();
        strings.forEach(group::mix);
        add(group);
    }

    private void addFields(HashValue hash) {
        hash.forEach((field, value) -> {
            DataDigest pair = fresh().mix(field).mix(value);
            if (hash.expiresAt(field) != Expiry.NEVER) {
                pair.add(FIELD_EXPIRES);
            }
            add(pair);
        });
    }

    private void add(Bytes bytes) {
        feed(bytes);
        byte[] hash = sha1.digest();
        for (int index = 0; index < sum.length; index++) {
            sum[index] ^= hash[index];
        }
    }

    /** Makes these bytes a prefix of the next bytes that are added. */
    private void feed(Bytes bytes) {
        sha1.update(bytes.array(), bytes.offset(), bytes.length());
    }

    private static int typeNumber(ValueType type) {
        return switch (type) {
            case STRING -> 0;
            case LIST -> 1;
            case SET -> 2;
            case SORTED_SET -> 3;
            case HASH -> 4;
            case MODULE -> 5;
            case STREAM -> 6;
        };
    }

    private class FieldMixer implements RdbCodec.Output {

        @Override
        public void integer(long number) {
            mix(Bytes.of(number));
        }

        @Override
        public void float32(float number) {
            float64(number);
        }

        @Override
        public void float64(double number) {
            integer(Double.doubleToLongBits(number));
        }

        @Override
        public void string(Bytes string) {
            mix(string);
        }
    }

    /** Mixes an array's positions in order. The last integer before a string is that element's index. */
    private final class ArrayMixer extends FieldMixer {

        private long index;
        private long position;
        private long emptyPositionsLeft = MAX_EMPTY_POSITIONS;

        @Override
        public void integer(long number) {
            index = number;
        }

        @Override
        public void string(Bytes string) {
            long gap = index - position;
            if (gap < 0 || gap > emptyPositionsLeft) {
                mix(Bytes.of(gap));
            } else {
                emptyPositionsLeft -= gap;
                for (; position != index; position++) {
                    mix(EMPTY_POSITION);
                }
            }
            position = index + 1;
            mix(string);
        }
    }
}
