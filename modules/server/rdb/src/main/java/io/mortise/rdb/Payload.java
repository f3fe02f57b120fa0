package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import io.mortise.spi.SystemServer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** One value as {@code DUMP} gives it: {@code type value version:2 checksum:8}. An instance has been validated. */
public final class Payload {

    private static final int FOOTER_SIZE = Short.BYTES + Long.BYTES;
    static final int BUFFER_SIZE = 4096;

    private final Bytes body;
    private final RdbEncoding encoding;
    private final int longStringLength;
    private final long plainBytes;
    private final DataTypes types;

    private Payload(Bytes body, RdbEncoding encoding, int longStringLength, long plainBytes, DataTypes types) {
        this.types = types;
        this.body = body;
        this.encoding = encoding;
        this.longStringLength = longStringLength;
        this.plainBytes = plainBytes;
    }

    /** Throws an {@code OOM} error if the memory has no room for the payload. */
    public static Bytes write(ValueType type, Value value, boolean compresses, SystemServer server) {
        GrowingBuffer payload = new GrowingBuffer(server.memory()::newBuffer);
        RdbOutput output = new RdbOutput(payload, BUFFER_SIZE, compresses);
        RdbEncoding encoding = RdbEncoding.toWrite(type, value, server::dataType);
        output.unsignedByte(encoding.code);
        ValueWriter.write(output, encoding, value, server::dataType);
        writeFooter(output, encoding.version());
        return payload.written();
    }

    /** Reads all of a payload, and throws Redis's errors for one that cannot be restored. */
    public static Payload check(Bytes bytes, DataTypes types) {
        Bytes body = withoutMetadata(withoutFooter(bytes));
        RdbEncoding encoding =
                RdbEncoding.of(Byte.toUnsignedInt(body.at(0)), versionOf(bytes) == RdbEncoding.VALKEY_VERSION);
        if (encoding == null) {
            throw badFormat();
        }
        ValueChecker checker = new ValueChecker(true, types);
        read(body, encoding, checker);
        if (encoding.type.vanishesWhenEmpty() && !checker.hasElements()) {
            throw badFormat();
        }
        return new Payload(body, encoding, checker.longStringLength(), checker.bytes(), types);
    }

    /** Throws an {@code OOM} error if the keyspace has no room for the value. */
    public void requireRoom(Keyspace keyspace, Key key) {
        keyspace.requireRoom(plainBytes);
        keyspace.requireRoomForString(key, longStringLength);
    }

    /**
     * Puts the value into a key that does not exist.
     *
     * @param expiresAt a time in the future, or {@link Expiry#NEVER}
     */
    public void restore(Keyspace keyspace, Key key, long expiresAt) {
        KeyBuilder filler = new KeyBuilder(Long.MIN_VALUE, types);
        filler.startKey(keyspace, key, expiresAt);
        read(body, encoding, filler);
        filler.finish();
    }

    /** Whether it is a hash with fields that expire, for which Redis and Valkey have no form in common. */
    public boolean isExpiringHash() {
        return encoding.type == ValueType.HASH && encoding.version() > RdbEncoding.PORTABLE_VERSION;
    }

    /** Whether it is a stream in a form of Redis 8, which uses that form also where an older one would do. */
    public boolean isNewerStream() {
        return encoding.type == ValueType.STREAM && encoding.version() > RdbEncoding.PORTABLE_VERSION;
    }

    /** The payload again, with the oldest version that will do. */
    public Bytes portable() {
        byte[] bytes = new byte[body.length() + FOOTER_SIZE];
        body.copyTo(bytes, 0);
        int checked = bytes.length - Long.BYTES;
        ByteBuffer footer = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
        footer.putShort(body.length(), (short) encoding.version());
        footer.putLong(checked, Crc64.update(0, bytes, 0, checked));
        return Bytes.wrap(bytes);
    }

    static void writeFooter(RdbOutput output, int version) {
        output.littleEndian(version, Short.BYTES);
        output.littleEndian(output.checksum(), Long.BYTES);
        output.flush();
    }

    /** Checks the footer, and returns what comes before it. */
    static Bytes withoutFooter(Bytes bytes) {
        if (!hasValidFooter(bytes)) {
            throw new CommandException("ERR DUMP payload version or checksum are wrong");
        }
        return bytes.slice(0, bytes.length() - FOOTER_SIZE);
    }

    private static boolean hasValidFooter(Bytes bytes) {
        if (bytes.length() < FOOTER_SIZE) {
            return false;
        }
        int end = bytes.offset() + bytes.length();
        ByteBuffer array = ByteBuffer.wrap(bytes.array()).order(ByteOrder.LITTLE_ENDIAN);
        int version = versionOf(bytes);
        return (version <= RdbEncoding.NEWEST_VERSION || version == RdbEncoding.VALKEY_VERSION)
                && array.getLong(end - Long.BYTES) == Crc64.update(0, bytes.array(), bytes.offset(), end - Long.BYTES);
    }

    private static int versionOf(Bytes bytes) {
        int footer = bytes.length() - FOOTER_SIZE;
        return Byte.toUnsignedInt(bytes.at(footer)) | Byte.toUnsignedInt(bytes.at(footer + 1)) << Byte.SIZE;
    }

    /** Returns the type and the value, which are at least one byte. */
    private static Bytes withoutMetadata(Bytes body) {
        try {
            RdbInput input = new RdbInput(body);
            if (input.unsignedByte() != Opcode.VENDOR_STATE) {
                return body;
            }
            input.check(KeyMetadata.skip(input) && !input.unread().isEmpty(), "The value needs a module");
            return input.unread();
        } catch (IOException e) {
            throw badFormat();
        }
    }

    private static void read(Bytes body, RdbEncoding encoding, ValueSink sink) {
        try {
            RdbInput input = new RdbInput(body.slice(1, body.length()));
            ValueReader reader = new ValueReader(input);
            reader.begin(encoding);
            input.check(reader.advance(sink, body.length()) && input.unread().isEmpty(), "Bytes follow the value");
        } catch (IOException e) {
            throw badFormat();
        }
    }

    private static CommandException badFormat() {
        return new CommandException("ERR Bad data format");
    }
}
