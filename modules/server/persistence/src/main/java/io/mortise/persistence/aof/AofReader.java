package io.mortise.persistence.aof;

import io.mortise.api.bytes.Bytes;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.Channels;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the commands of one append-only file, a command or a whole transaction at a time, and checks its {@linkplain
 * Seal seals}. A seal follows what it covers, so commands are known to be sound only once the end has been reached.
 *
 * <p>A file that ends within a command, an annotation or a transaction is torn, as a crash leaves it: reading ends
 * early, and {@link #isTorn()} says so. Anything else that is wrong is a {@link DamageException}. A damaged length can
 * look like a tear, but then a seal lies in the part that seems torn.
 */
public final class AofReader implements Closeable {
    private static final int MAX_LENGTH = Integer.MAX_VALUE - 1024;
    private static final int MAX_ANNOTATION = 1023;

    private final Path file;
    private final long size;
    private final InputStream input;
    private final Window window;
    private long blockStart;
    private long wholeUpTo;
    private long sealedUpTo;
    private boolean ended;

    /** Opens a file whose commands start at the offset, which is 0 unless it has an RDB preamble. */
    public AofReader(Path file, long offset) throws IOException {
        this.file = file;
        this.size = Files.size(file);
        this.input = openAt(file, offset);
        this.window = new Window(input, offset, size);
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
            while (!ended && window.remaining() > 0) {
                if (window.peek() != '#') {
                    return block();
                }
                annotation();
                wholeUpTo = window.offset();
            }
        } catch (EOFException tear) {
            requireNoSealFrom(Math.max(wholeUpTo, sealedUpTo));
        }
        ended = true;
        return null;
    }

    /** The offset of what {@link #next()} returned last. */
    public long blockStart() {
        return blockStart;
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
            Window unsealed = new Window(again, sealedUpTo, wholeUpTo);
            while (unsealed.remaining() > 0) {
                unsealed.take((int) Math.min(unsealed.remaining(), 1 << 16));
            }
            return Seal.of(wholeUpTo, unsealed.checksum());
        }
    }

    @Override
    public void close() throws IOException {
        input.close();
    }

    private List<List<Bytes>> block() throws IOException {
        blockStart = window.offset();
        List<Bytes> first = command();
        List<List<Bytes>> block = first.get(0).is("MULTI") ? transaction() : List.of(first);
        wholeUpTo = window.offset();
        return block;
    }

    private List<List<Bytes>> transaction() throws IOException {
        List<List<Bytes>> commands = new ArrayList<>();
        while (true) {
            long start = window.offset();
            if (window.peek() == '#') {
                annotation();
                continue;
            }
            List<Bytes> command = command();
            if (command.get(0).is("EXEC")) {
                return commands;
            }
            if (command.get(0).is("MULTI")) {
                throw new DamageException(file, start, "a transaction begins within another");
            }
            commands.add(command);
        }
    }

    private List<Bytes> command() throws IOException {
        int count = length('*');
        if (count == 0) {
            throw new DamageException(file, window.offset(), "a command has no words");
        }
        List<Bytes> words = new ArrayList<>(Math.min(count, 16));
        for (int index = 0; index < count; index++) {
            words.add(window.take(length('$')));
            expect('\r');
            expect('\n');
        }
        return words;
    }

    private int length(char marker) throws IOException {
        expect(marker);
        long length = 0;
        do {
            int digit = window.next() - '0';
            length = length * 10 + digit;
            if (digit < 0 || digit > 9 || length > MAX_LENGTH) {
                throw new DamageException(file, window.offset() - 1, "a length is not a valid number");
            }
        } while (window.peek() != '\r');
        expect('\r');
        expect('\n');
        return (int) length;
    }

    private void expect(char wanted) throws IOException {
        byte found = window.next();
        if (found != wanted) {
            String fault = "found the byte 0x%02x where 0x%02x belongs".formatted(found, (int) wanted);
            throw new DamageException(file, window.offset() - 1, fault);
        }
    }

    private void annotation() throws IOException {
        long start = window.offset();
        Bytes ahead = window.ahead((int) Math.min(window.remaining(), Seal.LENGTH));
        if (ahead.startsWith(Seal.TAG)) {
            checkSeal(start);
            return;
        }
        while (window.next() != '\n') {
            if (window.offset() - start >= MAX_ANNOTATION) {
                throw new DamageException(file, start, "an annotation has no end");
            }
        }
    }

    private void checkSeal(long start) throws IOException {
        Bytes expected = Bytes.wrap(Seal.of(start, window.checksum()));
        if (!window.take(Seal.LENGTH).equals(expected)) {
            throw new DamageException(
                    file, sealedUpTo, "the bytes from there to offset " + start + " do not match their checksum");
        }
        window.restartChecksum();
        sealedUpTo = window.offset();
    }

    private void requireNoSealFrom(long offset) throws IOException {
        try (InputStream again = openAt(file, offset)) {
            for (Window rest = new Window(again, offset, size); rest.remaining() >= Seal.LENGTH; rest.next()) {
                Bytes ahead = rest.ahead(Seal.LENGTH);
                if (ahead.at(0) == '#' && Seal.standsAt(rest.offset(), ahead.array(), ahead.offset())) {
                    throw new DamageException(
                            file, offset, "a command runs on past the checksum at offset " + rest.offset());
                }
            }
        }
    }

    private static InputStream openAt(Path file, long offset) throws IOException {
        return Channels.newInputStream(Files.newByteChannel(file).position(offset));
    }
}
