package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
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

/** Writes a value an element at a time, in the form that {@link RdbEncoding#toWrite} has chosen. */
final class ValueWriter {

    private ValueWriter() {}

    static void write(RdbOutput output, RdbEncoding encoding, Value value, DataTypes types) {
        switch (encoding.type) {
            case STRING -> output.string((StringValue) value);
            case LIST -> list(output, (ListValue) value);
            case SET -> {
                output.number(value.size());
                ((SetValue) value).forEach(output::string);
            }
            case SORTED_SET -> sortedSet(output, (SortedSetValue) value);
            case HASH -> {
                if (encoding == RdbEncoding.VALKEY_EXPIRING_HASH) {
                    valkeyHash(output, (HashValue) value);
                } else {
                    hash(output, (HashValue) value);
                }
            }
            case STREAM -> new StreamWriter(output, encoding).write((StreamValue) value);
            case MODULE -> ModuleValueFormat.write(output, (ModuleValue) value, types);
        }
    }

    private static void list(RdbOutput output, ListValue list) {
        output.number(list.size());
        list.visit(0, End.RIGHT, element -> {
            output.string(element);
            return true;
        });
    }

    private static void sortedSet(RdbOutput output, SortedSetValue sortedSet) {
        output.number(sortedSet.size());
        sortedSet.forEach((member, score) -> {
            output.string(member);
            output.littleEndian(Double.doubleToRawLongBits(score), Long.BYTES);
        });
    }

    /** Where any field expires, each is preceded by 0 or by one more than its distance from the earliest time. */
    private static void hash(RdbOutput output, HashValue hash) {
        Bytes first = hash.firstToExpire();
        long earliest = first == null ? Expiry.NEVER : hash.expiresAt(first);
        if (first != null) {
            output.littleEndian(earliest, Long.BYTES);
        }
        output.number(hash.size());
        hash.forEach((field, value) -> {
            if (first != null) {
                long expiresAt = hash.expiresAt(field);
                output.number(expiresAt == Expiry.NEVER ? 0 : expiresAt - earliest + 1);
            }
            output.string(field);
            output.string(value);
        });
    }

    /** Each field is followed by its expiry time, which is -1 for none. */
    private static void valkeyHash(RdbOutput output, HashValue hash) {
        output.number(hash.size());
        hash.forEach((field, value) -> {
            output.string(field);
            output.string(value);
            output.littleEndian(hash.expiresAt(field), Long.BYTES);
        });
    }
}
