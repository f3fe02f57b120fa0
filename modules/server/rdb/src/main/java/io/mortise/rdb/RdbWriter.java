package io.mortise.rdb;

import static java.util.Objects.requireNonNull;

import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import io.mortise.spi.snapshot.KeyVisitor;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Writes one RDB, from where the channel stands. It neither syncs nor closes the channel.
 *
 * <pre>{@code
 * RdbWriter writer = new RdbWriter(channel, compress, checksum, server::dataType);
 * writer.header(RdbWriter.auxFields(now), snapshot.states());
 * snapshot.walk(writer);
 * writer.finish();
 * }</pre>
 *
 * <p>The version is 11, which Redis and Valkey both load, unless a value that needs a newer one turns up. Then
 * {@link #finish()} goes back and raises it.
 */
public final class RdbWriter implements KeyVisitor {

    private static final Bytes SIGNATURE = Bytes.of("REDIS0011");
    private static final Bytes APPENDING_SIGNATURE = Bytes.of("REDIS0012");
    private static final Bytes VALKEY_SIGNATURE = Bytes.of("VALKEY080");
    private static final int BUFFER_SIZE = 256 * 1024;

    private final SeekableByteChannel channel;
    private final boolean writesChecksum;
    private final RdbOutput output;
    private final DataTypes types;
    private final Map<Integer, Sizes> sizeHints = new HashMap<>();
    private Map<String, Map<String, Bytes>> states = Map.of();
    private int selected = -1;
    private Bytes signature = SIGNATURE;
    private int version = RdbEncoding.PORTABLE_VERSION;

    /** The channel must not be in append mode. */
    public RdbWriter(SeekableByteChannel channel, boolean compresses, boolean writesChecksum, DataTypes types) {
        this.types = types;
        this.channel = channel;
        this.writesChecksum = writesChecksum;
        this.output = new RdbOutput(channel, BUFFER_SIZE, compresses);
    }

    /** The usual aux fields for data of that time, in Unix milliseconds. The caller may add to the map. */
    public static Map<String, String> auxFields(long time) {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("redis-ver", Server.REDIS_VERSION);
        fields.put("redis-bits", "64");
        fields.put("ctime", Long.toString(time / 1000));
        return fields;
    }

    /**
     * Makes the version 12 whatever the values need, so that another Mortise can read the file while it is written. Call it
     * before the header.
     */
    public void onlyAppend() {
        signature = APPENDING_SIGNATURE;
    }

    /** Writes Valkey 9's format, and fails on a value that it cannot hold. Call it before the header. */
    public void writeForValkey() {
        signature = VALKEY_SIGNATURE;
    }

    /** Writes what comes before the keys. Call it first, and once. */
    public void header(Map<String, String> auxFields, Map<String, Map<String, Bytes>> namedStates) throws IOException {
        states = namedStates;
        try {
            output.bytes(signature);
            auxFields.forEach((name, value) -> {
                output.unsignedByte(Opcode.AUX_FIELD);
                output.string(Bytes.of(name));
                output.string(Bytes.of(value));
            });
            StateRecords.writeBeforeKeys(output, states);
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    /** Lets Redis size its tables at once. The hint is written with the database's first key. */
    public void sizeHint(int database, long keys, long expiringKeys) {
        sizeHints.put(database, new Sizes(keys, expiringKeys));
    }

    @Override
    public void visit(int database, Bytes name, ValueType type, Value value, long expiresAt) throws IOException {
        RdbEncoding encoding = RdbEncoding.toWrite(type, value, types);
        if (signature.equals(VALKEY_SIGNATURE)) {
            encoding = encoding.forValkey();
            if (encoding == null) {
                throw new IOException("Valkey cannot hold the "
                        + (value instanceof ModuleValue module ? module.typeName() : type.redisName()) + " in the key "
                        + RdbReader.printable(name));
            }
        }
        version = Math.max(version, encoding.version());
        try {
            if (database != selected) {
                select(database);
            }
            if (expiresAt != Expiry.NEVER) {
                output.unsignedByte(Opcode.EXPIRY_MILLIS);
                output.littleEndian(expiresAt, Long.BYTES);
            }
            output.unsignedByte(encoding.code);
            output.string(name);
            ValueWriter.write(output, encoding, value, types);
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    /** Ends the RDB, and leaves the channel just after it. */
    public void finish() throws IOException {
        try {
            StateRecords.writeAfterKeys(output, states);
            output.unsignedByte(Opcode.END);
            output.flush();
            long checksum = version > RdbEncoding.PORTABLE_VERSION && signature.equals(SIGNATURE)
                    ? raiseVersion()
                    : output.checksum();
            output.littleEndian(writesChecksum ? checksum : 0, Long.BYTES);
            output.flush();
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
    }

    private void select(int database) {
        selected = database;
        output.unsignedByte(Opcode.SELECT);
        output.number(database);
        Sizes sizes = sizeHints.remove(database);
        if (sizes != null) {
            output.unsignedByte(Opcode.DATABASE_SIZES);
            output.number(sizes.keys());
            output.number(sizes.expiringKeys());
        }
    }

    /** Changes the signature's last digit, and returns the checksum that goes with that. */
    private long raiseVersion() throws IOException {
        long end = channel.position();
        long following = output.offset() - SIGNATURE.length();
        byte last = (byte) ('0' + version % 10);
        channel.position(end - following - 1);
        for (ByteBuffer digit = ByteBuffer.wrap(new byte[] {last}); digit.hasRemaining(); ) {
            channel.write(digit);
        }
        channel.position(end);
        return Crc64.flip(output.checksum(), '1' ^ last, following);
    }

    private record Sizes(long keys, long expiringKeys) {}
}
