package io.mortise.rdb;

import com.ning.compress.lzf.ChunkDecoder;
import com.ning.compress.lzf.LZFException;
import com.ning.compress.lzf.util.ChunkDecoderFactory;
import io.mortise.api.bytes.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.SeekableByteChannel;
import org.jspecify.annotations.Nullable;

/**
 * Reads the numbers and strings of the format, from a channel or from bytes in memory.
 *
 * <p>A full buffer is replaced, never overwritten, so the strings that were returned stay valid. A buffer grows only as
 * fast as data arrives, so a damaged length costs no more memory than the input justifies.
 */
final class RdbInput {

    static final String DAMAGED_COMPRESSION = "A compressed string is damaged";

    private static final String ENDS_EARLY = "The data ends early";
    private static final int BUFFER_SIZE = 128 * 1024;
    private static final int LONGEST_STRING = Integer.MAX_VALUE - 1024;

    /** LZF's longest match takes 3 bytes and gives 264. */
    private static final int HIGHEST_COMPRESSION = 88;

    private static final ChunkDecoder LZF = ChunkDecoderFactory.safeInstance();

    private final @Nullable ReadableByteChannel channel;
    private final @Nullable RdbInput outer;
    private byte[] buffer;
    private int position;
    private int limit;

    /** The offset in the input of the buffer's index 0. */
    private long origin;

    /** The checksum of everything before the buffer. */
    private long checksum;

    RdbInput(ReadableByteChannel channel) {
        this(channel, null, Bytes.EMPTY);
    }

    RdbInput(Bytes bytes) {
        this(null, null, bytes);
    }

    private RdbInput(@Nullable ReadableByteChannel channel, @Nullable RdbInput outer, Bytes bytes) {
        this.channel = channel;
        this.outer = outer;
        this.buffer = bytes.array();
        this.position = bytes.offset();
        this.limit = position + bytes.length();
        this.origin = -position;
    }

    long offset() {
        return origin + position;
    }

    /** The checksum of what has been read from the channel so far. */
    long checksum() {
        return Crc64.update(checksum, buffer, 0, position);
    }

    /** What is in memory and has not been read. */
    Bytes unread() {
        return Bytes.wrap(buffer, position, limit - position);
    }

    RdbException damage(String reason) {
        return outer != null ? outer.damage(reason) : new RdbException(offset(), reason);
    }

    void check(boolean sound, String reason) throws RdbException {
        if (!sound) {
            throw damage(reason);
        }
    }

    int peek() throws IOException {
        require(1);
        return buffer[position] & 0xFF;
    }

    int unsignedByte() throws IOException {
        require(1);
        return buffer[position++] & 0xFF;
    }

    /** A signed little-endian number of that many bytes. */
    long signed(int width) throws IOException {
        int unused = Long.SIZE - Byte.SIZE * width;
        return unsigned(width) << unused >> unused;
    }

    /** An unsigned little-endian number of that many bytes. */
    long unsigned(int width) throws IOException {
        require(width);
        long number = 0;
        for (int index = 0; index < width; index++) {
            number |= (buffer[position++] & 0xFFL) << (Byte.SIZE * index);
        }
        return number;
    }

    long bigEndian(int width) throws IOException {
        return Long.reverseBytes(unsigned(width)) >>> (Long.SIZE - Byte.SIZE * width);
    }

    /** Any 64 bits, in the form of a length. */
    long number() throws IOException {
        return number(unsignedByte());
    }

    long length() throws IOException {
        long length = number();
        check(length >= 0, "A length is out of range");
        return length;
    }

    /** A stream's count, which Redis lets run past the highest value that it has here. */
    long count() throws IOException {
        long count = number();
        return count < 0 ? Long.MAX_VALUE : count;
    }

    Bytes bytes(long length) throws IOException {
        checkLength(length);
        require((int) length);
        Bytes bytes = Bytes.wrap(buffer, position, (int) length);
        position += (int) length;
        return bytes;
    }

    Bytes string() throws IOException {
        int first = unsignedByte();
        return switch (first) {
            case LengthPrefix.INTEGER_8 -> Bytes.of(signed(1));
            case LengthPrefix.INTEGER_16 -> Bytes.of(signed(2));
            case LengthPrefix.INTEGER_32 -> Bytes.of(signed(4));
            case LengthPrefix.COMPRESSED -> {
                long compressedLength = length();
                yield decompress(compressedLength, plainLength(compressedLength));
            }
            default -> bytes(number(first));
        };
    }

    /** Reads the length that a compressed string of that many bytes has once it is decompressed. */
    int plainLength(long compressedLength) throws IOException {
        long length = length();
        check(
                length > 0
                        && length <= LONGEST_STRING
                        && compressedLength <= LONGEST_STRING
                        && length <= HIGHEST_COMPRESSION * compressedLength,
                "A compressed string has an impossible length");
        return (int) length;
    }

    Bytes decompress(long compressedLength, int length) throws IOException {
        Bytes compressed = bytes(compressedLength);
        byte[] plain = new byte[length];
        try {
            LZF.decodeChunk(buffer, compressed.offset(), position, plain, 0, plain.length);
        } catch (LZFException | IndexOutOfBoundsException e) {
            throw damage(DAMAGED_COMPRESSION);
        }
        return Bytes.wrap(plain);
    }

    /** Refuses a string of that many bytes before it is read, if the input is known to end sooner. */
    void expect(long length) throws IOException {
        checkLength(length);
        long missing = length - (limit - position);
        if (channel instanceof SeekableByteChannel file) {
            check(missing <= file.size() - file.position(), ENDS_EARLY);
        } else {
            check(channel != null || missing <= 0, ENDS_EARLY);
        }
    }

    /** Reads a string that has a structure of its own. Damage in it is reported at this input's offset. */
    RdbInput nested() throws IOException {
        return new RdbInput(null, this, string());
    }

    private long number(int first) throws IOException {
        if (first < LengthPrefix.LENGTH_14) {
            return first;
        }
        if (first < LengthPrefix.LENGTH_32) {
            return (long) (first - LengthPrefix.LENGTH_14) << Byte.SIZE | unsignedByte();
        }
        check(first <= LengthPrefix.LENGTH_64, "A length has an unknown form");
        return bigEndian(first == LengthPrefix.LENGTH_32 ? Integer.BYTES : Long.BYTES);
    }

    private void checkLength(long length) throws RdbException {
        check(length >= 0 && length <= LONGEST_STRING, "A string is longer than 2 GB");
    }

    private void require(int count) throws IOException {
        if (limit - position < count) {
            fill(count);
        }
    }

    private void fill(int count) throws IOException {
        if (channel == null) {
            throw damage("A value ends early");
        }
        while (limit - position < count) {
            if (limit == buffer.length) {
                replaceBuffer(count);
            }
            int read = channel.read(ByteBuffer.wrap(buffer, limit, Math.min(buffer.length - limit, BUFFER_SIZE)));
            check(read >= 0, ENDS_EARLY);
            limit += read;
        }
    }

    private void replaceBuffer(int wanted) {
        int kept = limit - position;
        byte[] next = new byte[(int) Math.max(BUFFER_SIZE, Math.min(wanted, 4L * kept))];
        System.arraycopy(buffer, position, next, 0, kept);
        checksum = checksum();
        origin += position;
        buffer = next;
        position = 0;
        limit = kept;
    }
}
