package io.mortise.streams;

import com.dynatrace.hash4j.hashing.HashValue128;
import com.dynatrace.hash4j.hashing.Hashing;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an idempotent {@code XADD} calls its message.
 *
 * @param name the message's name, or empty if {@code IDMPAUTO} is still to derive it from the fields
 */
record ProducerMessage(Bytes producer, Bytes name) {
    static final String SYNTAX = "[IDMPAUTO pid | IDMP pid iid]";

    /** Consumes the next option and returns its message, if it is {@code IDMP} or {@code IDMPAUTO}. Otherwise returns null. */
    static @Nullable ProducerMessage accept(Call call, Options options, boolean hasEarlier) {
        boolean automatic = options.accept("IDMPAUTO", 1);
        if (!automatic && !options.accept("IDMP", 2)) {
            return null;
        }
        if (hasEarlier) {
            throw new CommandException("ERR syntax error, IDMP/IDMPAUTO specified multiple times");
        }
        Bytes producer = notEmpty(call.bytes(options.next()), automatic ? "IDMPAUTO" : "IDMP", "producer");
        return new ProducerMessage(
                producer, automatic ? Bytes.EMPTY : notEmpty(call.bytes(options.next()), "IDMP", "idempotent"));
    }

    /** This message, with a name that is derived from the fields if it has none. */
    ProducerMessage named(List<Bytes> fields) {
        return name.isEmpty() ? new ProducerMessage(producer, hash(fields)) : this;
    }

    /**
     * The name is stored in RDB files, so it must equal Redis's. Each field is hashed with its length and its value. The
     * hashes are combined by their sum and their XOR, so that the order of the fields does not matter.
     */
    private static Bytes hash(List<Bytes> fields) {
        long[] sum = new long[2];
        long[] xor = new long[2];
        for (int index = 0; index < fields.size(); index += 2) {
            HashValue128 pair = hash(fields.get(index), fields.get(index + 1));
            sum[0] += pair.getLeastSignificantBits();
            sum[1] += pair.getMostSignificantBits();
            xor[0] ^= pair.getLeastSignificantBits();
            xor[1] ^= pair.getMostSignificantBits();
        }
        byte[] name = new byte[2 * Long.BYTES];
        littleEndian(name).putLong(sum[0] ^ Long.rotateLeft(xor[1], 1)).putLong(sum[1] ^ Long.rotateLeft(xor[0], 1));
        return Bytes.wrap(name);
    }

    private static HashValue128 hash(Bytes field, Bytes value) {
        byte[] pair = new byte[field.length() + Long.BYTES + value.length()];
        littleEndian(pair)
                .put(field.array(), field.offset(), field.length())
                .putLong(field.length())
                .put(value.array(), value.offset(), value.length());
        return Hashing.xxh3_128().hashBytesTo128Bits(pair);
    }

    private static ByteBuffer littleEndian(byte[] array) {
        return ByteBuffer.wrap(array).order(ByteOrder.LITTLE_ENDIAN);
    }

    private static Bytes notEmpty(Bytes argument, String option, String kind) {
        if (argument.isEmpty()) {
            throw new CommandException("ERR syntax error, " + option + " requires a non-empty " + kind + " ID");
        }
        return argument;
    }
}
