package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.value.StringValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Writes the numbers and strings of the format through a buffer of fixed size. Its callers are visitors that cannot
 * throw, so a failed write is an {@link UncheckedIOException}.
 */
final class RdbOutput {

    private static final int LONGEST_INTEGER = "-2147483648".length();
    private static final int SHORTEST_COMPRESSED = 21;

    private final WritableByteChannel channel;
    private final byte[] buffer;
    private final boolean compresses;
    private final int longestPiece;
    private @Nullable LzfCompressor compressor;
    private int position;
    private long flushed;
    private long checksum;

    RdbOutput(WritableByteChannel channel, int bufferSize, boolean compresses) {
        this.channel = channel;
        this.buffer = new byte[bufferSize];
        this.compresses = compresses;
        this.longestPiece = Math.min(bufferSize, LzfCompressor.LONGEST_PIECE);
    }

    long offset() {
        return flushed + position;
    }

    /** The checksum of all that has been written. */
    long checksum() {
        return Crc64.update(checksum, buffer, 0, position);
    }

    void unsignedByte(int value) {
        if (position == buffer.length) {
            flush();
        }
        buffer[position++] = (byte) value;
    }

    void littleEndian(long number, int width) {
        for (int index = 0; index < width; index++) {
            unsignedByte((int) (number >>> (Byte.SIZE * index)));
        }
    }

    void bigEndian(long number, int width) {
        littleEndian(Long.reverseBytes(number << (Long.SIZE - Byte.SIZE * width)), width);
    }

    /** Any 64 bits, in the form of a length. */
    void number(long number) {
        if (number >>> 6 == 0) {
            unsignedByte((int) number);
        } else if (number >>> 14 == 0) {
            bigEndian(LengthPrefix.LENGTH_14 << Byte.SIZE | number, 2);
        } else {
            boolean wide = number >>> Integer.SIZE != 0;
            unsignedByte(wide ? LengthPrefix.LENGTH_64 : LengthPrefix.LENGTH_32);
            bigEndian(number, wide ? Long.BYTES : Integer.BYTES);
        }
    }

    void bytes(Bytes bytes) {
        for (int done = 0; done < bytes.length(); ) {
            if (position == buffer.length) {
                flush();
            }
            int count = Math.min(bytes.length() - done, buffer.length - position);
            System.arraycopy(bytes.array(), bytes.offset() + done, buffer, position, count);
            position += count;
            done += count;
        }
    }

    void string(Bytes string) {
        if (string.length() > longestPiece) {
            longString(string.length(), (offset, length) -> string.slice(offset, offset + length));
        } else if (!asInteger(string) && !compressed(string)) {
            number(string.length());
            bytes(string);
        }
    }

    void string(StringValue string) {
        string((int) string.size(), string::read);
    }

    void string(int length, Pieces pieces) {
        if (length > longestPiece) {
            longString(length, pieces);
        } else {
            string(pieces.read(0, length));
        }
    }

    void flush() {
        checksum = checksum();
        try {
            for (ByteBuffer rest = ByteBuffer.wrap(buffer, 0, position); rest.hasRemaining(); ) {
                channel.write(rest);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        flushed += position;
        position = 0;
    }

    private boolean asInteger(Bytes string) {
        long number = string.length() > LONGEST_INTEGER ? Long.MAX_VALUE : Numbers.parseOr(string, Long.MAX_VALUE);
        if (number != (int) number) {
            return false;
        }
        int form = number == (byte) number ? 0 : number == (short) number ? 1 : 2;
        unsignedByte(LengthPrefix.INTEGER_8 + form);
        littleEndian(number, 1 << form);
        return true;
    }

    private boolean compressed(Bytes string) {
        if (!compresses || string.length() < SHORTEST_COMPRESSED) {
            return false;
        }
        if (compressor == null) {
            compressor = new LzfCompressor(longestPiece);
        }
        Bytes shrunk = compressor.shrink(string);
        if (shrunk != null) {
            compressedHeader(shrunk.length(), string.length());
            bytes(shrunk);
        }
        return shrunk != null;
    }

    /** The compressed length comes first, so the string is compressed twice rather than held in memory. */
    private void longString(int length, Pieces pieces) {
        long[] compressedLength = {0};
        if (compresses) {
            compress(length, pieces, piece -> compressedLength[0] += piece.length());
        }
        if (compresses && compressedLength[0] < length) {
            compressedHeader(compressedLength[0], length);
            compress(length, pieces, this::bytes);
        } else {
            number(length);
            pieces.forEach(length, this::bytes);
        }
    }

    private static void compress(int length, Pieces pieces, Consumer<Bytes> target) {
        LzfCompressor fresh = new LzfCompressor(Math.min(length, LzfCompressor.LONGEST_PIECE));
        pieces.forEach(length, piece -> target.accept(fresh.encode(piece)));
    }

    private void compressedHeader(long compressedLength, int length) {
        unsignedByte(LengthPrefix.COMPRESSED);
        number(compressedLength);
        number(length);
    }

    /** A string that is read in parts. */
    interface Pieces {

        Bytes read(int offset, int length);

        default void forEach(int length, Consumer<Bytes> visitor) {
            for (int left = length; left > 0; left -= LzfCompressor.LONGEST_PIECE) {
                visitor.accept(read(length - left, Math.min(left, LzfCompressor.LONGEST_PIECE)));
            }
        }
    }
}
