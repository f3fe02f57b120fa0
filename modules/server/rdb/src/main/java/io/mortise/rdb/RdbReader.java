package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Words;
import io.mortise.api.value.Expiry;
import java.io.IOException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SeekableByteChannel;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads one RDB of Redis (versions 1 to 14) or Valkey 9 from a blocking channel, for an {@link RdbLoader} or an
 * {@link RdbChecker}. Offsets count from where the channel stood at the start.
 *
 * <p>At the end a seekable channel stands just after the checksum, so that an AOF's commands can follow. For any other
 * channel, {@link #readAhead()} has what was taken beyond it.
 */
public final class RdbReader {

    private static final Pattern SIGNATURE = Pattern.compile("REDIS(00(?:0[1-9]|1[0-4]))|VALKEY(080)");
    private static final Pattern ANY_SIGNATURE = Pattern.compile("REDIS\\d{4}|VALKEY\\d{3}");
    private static final Pattern LIBRARY_NAME = Pattern.compile("name=(\\w+)", Pattern.CASE_INSENSITIVE);
    private static final int SIGNATURE_LENGTH = 9;
    private static final int FIRST_VERSION_WITH_CHECKSUM = 5;

    private static final int BYTES_PER_STEP = 8 * 1024;

    private final ReadableByteChannel channel;
    private final boolean verifiesChecksum;
    private final RdbInput input;
    private final ValueReader values;
    private final Map<String, String> auxFields = new LinkedHashMap<>();
    private int version;
    private boolean hasRequiredMetadata;
    private long expiresAt = Expiry.NEVER;

    /** The key whose value is being read. */
    private @Nullable Bytes key;

    /** A checksum of zero means that none was written, and is never verified. */
    public RdbReader(ReadableByteChannel channel, boolean verifiesChecksum) {
        this.channel = channel;
        this.verifiesChecksum = verifiesChecksum;
        this.input = new RdbInput(channel);
        this.values = new ValueReader(input);
    }

    /** How many bytes have been read. At the end, the length of the RDB. */
    public long offset() {
        return input.offset();
    }

    /** The format's version, or 0 before it has been read. Valkey 9's is 80. */
    public int version() {
        return version;
    }

    /** The aux fields that have been read, such as {@code ctime}. */
    public Map<String, String> auxFields() {
        return Collections.unmodifiableMap(auxFields);
    }

    /** Reads only the aux fields at the start, and returns them. The reader is of no further use. */
    public Map<String, String> readHeader() throws IOException {
        readSignature();
        while (input.unsignedByte() == Opcode.AUX_FIELD) {
            auxFields.put(input.string().toString(), input.string().toString());
        }
        return auxFields();
    }

    /** At the end, the bytes after the checksum that have been taken from a channel that cannot seek. */
    public Bytes readAhead() {
        return channel instanceof SeekableByteChannel ? Bytes.EMPTY : input.unread();
    }

    /** Reads a record, or a part of a large value, and tells whether there is more. */
    boolean advance(RdbSink sink) throws IOException {
        if (version == 0) {
            readSignature();
        }
        try {
            if (key == null && !readRecord(sink)) {
                return false;
            }
            if (key != null && values.advance(sink, BYTES_PER_STEP)) {
                sink.endKey();
                key = null;
            }
            return true;
        } catch (RdbException e) {
            throw key == null ? e : new RdbException(e.offset(), e.reason() + " (key " + printable(key) + ")");
        }
    }

    private void readSignature() throws IOException {
        String signature = input.bytes(SIGNATURE_LENGTH).toString();
        input.check(ANY_SIGNATURE.matcher(signature).matches(), "The data does not start as an RDB does");
        Matcher known = SIGNATURE.matcher(signature);
        input.check(known.matches(), "The version " + signature + " is not supported");
        version = Integer.parseInt(known.group(known.group(1) != null ? 1 : 2));
    }

    private boolean readRecord(RdbSink sink) throws IOException {
        int code = input.unsignedByte();
        switch (code) {
            case Opcode.EXPIRY_MILLIS -> expiresAt = ValueReader.expiry(input.signed(Long.BYTES));
            case Opcode.EXPIRY_SECONDS -> expiresAt = ValueReader.expiry(1000 * input.signed(Integer.BYTES));
            case Opcode.SELECT -> select(sink, input.length());
            case Opcode.AUX_FIELD -> auxField(sink, input.string());
            case Opcode.MODULE_DATA -> StateRecords.readModuleRecord(input, sink);
            case Opcode.LIBRARY -> library(sink, input.string());
            case Opcode.FREQUENCY -> input.unsignedByte();
            case Opcode.IDLE_TIME -> skipNumbers(1);
            case Opcode.DATABASE_SIZES -> skipNumbers(2);
            case Opcode.SLOT_SIZES -> skipNumbers(3);
            case Opcode.VENDOR_STATE -> skipKeyMetadata();
            case Opcode.END -> finish();
            default -> beginKey(sink, code);
        }
        return code != Opcode.END;
    }

    private void auxField(RdbSink sink, Bytes name) throws IOException {
        if (name.equals(StateRecords.AUX_FIELD)) {
            StateRecords.readAuxField(input, sink);
        } else {
            auxFields.put(name.toString(), input.string().toString());
        }
    }

    private void beginKey(RdbSink sink, int code) throws IOException {
        RdbEncoding encoding = RdbEncoding.of(code, version == RdbEncoding.VALKEY_VERSION);
        if (encoding == null) {
            throw refusalOf(code);
        }
        Bytes name = input.string();
        key = name;
        if (hasRequiredMetadata) {
            throw input.damage("A Redis module has attached data to a " + encoding.type.redisName()
                    + ", and forbids loading it without the module");
        }
        input.check(sink.beginKey(name, encoding.type, expiresAt), "A key appears twice");
        expiresAt = Expiry.NEVER;
        values.begin(encoding);
    }

    private void skipKeyMetadata() throws IOException {
        input.check(version != RdbEncoding.VALKEY_VERSION, "An unfinished import of slots cannot be loaded");
        hasRequiredMetadata = !KeyMetadata.skip(input);
    }

    /** Every type is followed by its key's name, so the refusal can give the name unless the file is damaged. */
    private RdbException refusalOf(int code) throws IOException {
        if (code == Opcode.PRERELEASE_FUNCTION) {
            return input.damage("A function from a pre-release of Redis 7.0 cannot be loaded");
        }
        RdbException refusal = input.damage(
                code == Opcode.PRERELEASE_MODULE_VALUE
                        ? "A module's value from a pre-release of Redis 4.0 cannot be loaded"
                        : "The type " + code + " is unknown");
        try {
            key = input.string();
        } catch (RdbException noName) {
            refusal.addSuppressed(noName);
        }
        return refusal;
    }

    private void select(RdbSink sink, long database) throws RdbException {
        if (database > Integer.MAX_VALUE || !sink.select((int) database)) {
            throw input.damage("Database " + database + " is beyond the setting 'databases'");
        }
    }

    private void library(RdbSink sink, Bytes source) throws RdbException {
        input.check(sink.library(libraryName(source), source), "A function library appears twice");
    }

    /** The first line's words may be quoted, as in {@code #!lua name='jobs'}. */
    private String libraryName(Bytes source) throws RdbException {
        int end = source.startsWith(Bytes.of("#!")) ? source.indexOf('\n', 0) : -1;
        List<Bytes> words = end < 0 ? null : Words.split(source.slice(0, end));
        for (Bytes word : words == null ? List.<Bytes>of() : words) {
            Matcher name = LIBRARY_NAME.matcher(word.toString());
            if (name.matches()) {
                return name.group(1);
            }
        }
        throw input.damage("A function library has no name");
    }

    private void skipNumbers(int count) throws IOException {
        for (int skipped = 0; skipped < count; skipped++) {
            input.number();
        }
    }

    private void finish() throws IOException {
        if (version >= FIRST_VERSION_WITH_CHECKSUM) {
            long actual = input.checksum();
            long stored = input.signed(Long.BYTES);
            input.check(!verifiesChecksum || stored == 0 || stored == actual, "The checksum does not match");
        }
        if (channel instanceof SeekableByteChannel seekable) {
            seekable.position(seekable.position() - input.unread().length());
        }
    }

    /** The start of a name, safe for a log or a terminal. */
    static String printable(Bytes name) {
        return "'" + name.slice(0, Math.min(name.length(), 100)).toString().replaceAll("\\p{C}", "?") + "'";
    }
}
