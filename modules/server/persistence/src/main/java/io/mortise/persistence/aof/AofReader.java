package io.mortise.persistence.aof;

import io.mortise.api.bytes.Bytes;
import io.mortise.protocol.InputBuffer;
import io.mortise.protocol.MalformedRespException;
import io.mortise.protocol.RespReader;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Reads the commands of one AOF, a command or a whole transaction at a time, and checks its {@linkplain
 * Seal seals}. A seal follows what it covers, so commands are known to be sound only once the end has been reached.
 *
 * <p>A file that ends within a command, an annotation or a transaction is torn, as a crash leaves it: reading ends
 * early, and {@link #isTorn()} says so. Anything else that is wrong is a {@link DamageException}. A damaged length can
 * look like a tear, but then a seal lies in the part that seems torn.
 */
public final class AofReader implements Closeable {
    private static final int READ_SIZE = 1 << 18;
    private static final int MAX_ANNOTATION = 1023;

    private final Path file;
    private final long size;
    private final InputStream stream;
    private final InputBuffer input;
    private final RespReader reader;

    /** Covers the bytes since the last seal. */
    private final CRC32C checksum = new CRC32C();

    private long blockStart;
    private long wholeUpTo;
    private long sealedUpTo;
    private long timestamp = Timestamp.NONE;
    private boolean ended;

    /** Opens a file whose commands start at the offset, which is 0 unless it has an RDB preamble. */
    public AofReader(Path file, long offset) throws IOException {
        this.file = file;
        this.size = Files.size(file);
        this.stream = openAt(file, offset);
        this.input = buffer(stream, offset, size, checksum);
        this.reader = new RespReader(input);
        this.wholeUpTo = offset;
        this.sealedUpTo = offset;
    }

    /** Whether the file starts as an RDB file. Commands may follow that. */
    public static boolean hasPreamble(Path file) throws IOException {
        try (InputStream start = Files.newInputStream(file)) {
            Bytes magic = Bytes.wrap(start.readNBytes(6));
            return magic.startsWith(Bytes.of("REDIS")) || magic.startsWith(Bytes.of("VALKEY"));
        }
    }

    /** The next command, or those between a {@code MULTI} and its {@code EXEC}; null at the end or at a tear. */
    public @Nullable List<List<Bytes>> next() throws IOException {
        try {
            while (!ended && input.hasMore()) {
                if (input.peek() != '#') {
                    return block();
                }
                annotation();
                wholeUpTo = input.offset();
            }
        } catch (EOFException tear) {
            requireNoSealFrom(Math.max(wholeUpTo, sealedUpTo));
        } catch (MalformedRespException damage) {
            throw new DamageException(file, damage.offset(), damage.getMessage());
        }
        ended = true;
        return null;
    }

    /** The offset of what {@link #next()} returned last. */
    public long blockStart() {
        return blockStart;
    }

    /** When what {@link #next()} returned last was written, in Unix seconds, or {@link Timestamp#NONE}. */
    public long timestamp() {
        return timestamp;
    }

    /** The offset up to which whole commands, transactions and annotations have been read. */
    public long wholeUpTo() {
        return wholeUpTo;
    }

    /** The offset after the last seal that matched, or the starting offset if none has. */
    public long sealedUpTo() {
        return sealedUpTo;
    }

    /** Whether reading has ended before the file does, at {@link #wholeUpTo()}. */
    public boolean isTorn() {
        return ended && wholeUpTo < size;
    }

    /** What must follow {@link #wholeUpTo()} before new writes do: a seal, or nothing if one ends there already. */
    public byte[] missingSeal() throws IOException {
        if (sealedUpTo >= wholeUpTo) {
            return new byte[0];
        }
        try (InputStream again = openAt(file, sealedUpTo)) {
            CRC32C unsealedChecksum = new CRC32C();
            InputBuffer unsealed = buffer(again, sealedUpTo, wholeUpTo, unsealedChecksum);
            while (unsealed.hasMore()) {
                unsealed.readBytes(unsealed.buffered());
            }
            unsealed.updateChecksum();
            return Seal.of(wholeUpTo, unsealedChecksum.getValue());
        }
    }

    @Override
    public void close() throws IOException {
        stream.close();
    }

    private List<List<Bytes>> block() throws IOException {
        blockStart = input.offset();
        List<Bytes> first = reader.readCommand();
        List<List<Bytes>> block = first.get(0).is("MULTI") ? transaction() : List.of(first);
        wholeUpTo = input.offset();
        return block;
    }

    private List<List<Bytes>> transaction() throws IOException {
        List<List<Bytes>> commands = new ArrayList<>();
        while (true) {
            long start = input.offset();
            if (input.peek() == '#') {
                annotation();
                continue;
            }
            List<Bytes> command = reader.readCommand();
            if (command.get(0).is("EXEC")) {
                return commands;
            }
            if (command.get(0).is("MULTI")) {
                throw new DamageException(file, start, "a transaction begins within another");
            }
            commands.add(command);
        }
    }

    private void annotation() throws IOException {
        long start = input.offset();
        if (input.peek((int) Math.min(size - start, Seal.LENGTH)).startsWith(Seal.TAG)) {
            checkSeal(start);
            return;
        }
        Bytes line = input.readLine(MAX_ANNOTATION);
        if (line == null) {
            throw new DamageException(file, start, "an annotation has no end");
        }
        timestamp = Timestamp.in(line) == Timestamp.NONE ? timestamp : Timestamp.in(line);
    }

    private void checkSeal(long start) throws IOException {
        input.updateChecksum();
        Bytes expected = Bytes.wrap(Seal.of(start, checksum.getValue()));
        if (!input.readBytes(Seal.LENGTH).equals(expected)) {
            throw new DamageException(
                    file, sealedUpTo, "the bytes from there to offset " + start + " do not match their checksum");
        }
        input.updateChecksum();
        checksum.reset();
        sealedUpTo = input.offset();
    }

    private void requireNoSealFrom(long offset) throws IOException {
        try (InputStream again = openAt(file, offset)) {
            InputBuffer rest = buffer(again, offset, size, new CRC32C());
            for (; size - rest.offset() >= Seal.LENGTH; rest.readByte()) {
                Bytes ahead = rest.peek(Seal.LENGTH);
                if (ahead.at(0) == '#' && Seal.standsAt(rest.offset(), ahead.array(), ahead.offset())) {
                    throw new DamageException(
                            file, offset, "a command runs on past the checksum at offset " + rest.offset());
                }
            }
        }
    }

    private static InputBuffer buffer(InputStream stream, long start, long end, CRC32C checksum) {
        InputBuffer.Source source = (target, offset, length) -> {
            int count = stream.read(target, offset, length);
            if (count < 0) {
                throw new IOException("the file has shrunk while it was read");
            }
            return count;
        };
        return InputBuffer.ofFile(source, READ_SIZE, start, end, checksum);
    }

    private static InputStream openAt(Path file, long offset) throws IOException {
        return Channels.newInputStream(Files.newByteChannel(file).position(offset));
    }
}
