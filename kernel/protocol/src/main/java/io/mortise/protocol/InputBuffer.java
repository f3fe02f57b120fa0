package io.mortise.protocol;

import io.mortise.api.bytes.Bytes;
import java.io.EOFException;
import java.io.IOException;
import java.util.Arrays;
import java.util.zip.Checksum;
import org.jspecify.annotations.Nullable;

/**
 * Buffers a blocking source of bytes for a {@link RespReader}, and for whatever else the source holds between RESP
 * values, such as an RDB file. A method that needs more bytes than the source has throws {@link EOFException}.
 *
 * <p>A full buffer is replaced and never overwritten, so every view that this class returns stays valid. A damaged length
 * costs little memory: a stream's buffer grows only as the bytes arrive, and a file's only to a length that the file has.
 */
public final class InputBuffer {

    /** The most bytes that can be read as one piece. */
    static final int MAX_LENGTH = Integer.MAX_VALUE - 1024;

    /** A read of at least this many bytes goes straight from the source to its target. */
    private static final int MIN_DIRECT_READ = 16 << 10;

    private static final int GROWTH = 4;
    private static final long UNKNOWN_END = Long.MAX_VALUE;
    private static final int NO_MARK = -1;
    private static final byte[] NO_BYTES = {};

    private final Source source;
    private final int readSize;
    private final long endOffset;
    private final @Nullable Checksum checksum;

    // | consumed | consumed since the mark | unread | free |
    //           mark                    position  limit
    private byte[] buffer = NO_BYTES;
    private int mark = NO_MARK;
    private int position;
    private int limit;

    /** The offset of the buffer's first byte. */
    private long bufferOffset;

    /** The index of the first byte that the checksum has not been given. */
    private int checksumPosition;

    private InputBuffer(Source source, int readSize, long startOffset, long endOffset, @Nullable Checksum checksum) {
        this.source = source;
        this.readSize = readSize;
        this.bufferOffset = startOffset;
        this.endOffset = endOffset;
        this.checksum = checksum;
    }

    /** Buffers a stream of unknown length, with reads of at most {@code readSize} bytes. */
    public static InputBuffer ofStream(Source source, int readSize) {
        return new InputBuffer(source, readSize, 0, UNKNOWN_END, null);
    }

    /**
     * Buffers the part of a file between two offsets. The source must stand at the first.
     *
     * @param checksum receives the bytes that are consumed, at the latest in {@link #updateChecksum()}
     */
    public static InputBuffer ofFile(Source source, int readSize, long startOffset, long endOffset, Checksum checksum) {
        return new InputBuffer(source, readSize, startOffset, endOffset, checksum);
    }

    /** Reads bytes that are in memory already, without copying them. */
    public static InputBuffer of(Bytes bytes) {
        InputBuffer input = new InputBuffer((target, offset, length) -> -1, 0, -bytes.offset(), bytes.length(), null);
        input.buffer = bytes.array();
        input.position = bytes.offset();
        input.limit = bytes.offset() + bytes.length();
        return input;
    }

    /** The offset of the next byte in the file or stream. */
    public long offset() {
        return bufferOffset + position;
    }

    /** How many bytes can be read without asking the source. */
    public int buffered() {
        return limit - position;
    }

    /** Waits for the next byte, and returns false if the input ends instead. */
    public boolean hasMore() throws IOException {
        return position < limit || fill(1);
    }

    /** Returns the next byte without consuming it. */
    public byte peek() throws IOException {
        require(1);
        return buffer[position];
    }

    /** Returns a view of the next bytes without consuming them. */
    public Bytes peek(int length) throws IOException {
        require(length);
        return Bytes.wrap(buffer, position, length);
    }

    /** Consumes one byte. */
    public byte readByte() throws IOException {
        require(1);
        return buffer[position++];
    }

    /** Consumes that many bytes, and returns a view of them. */
    public Bytes readBytes(int length) throws IOException {
        Bytes bytes = peek(length);
        position += length;
        return bytes;
    }

    /** Consumes that many bytes, and returns them in a new array. Most of a long run does not pass through the buffer. */
    public byte[] readArray(int length) throws IOException {
        byte[] bytes = new byte[Math.min(length, MIN_DIRECT_READ)];
        for (int filled = 0; filled < length; ) {
            if (filled == bytes.length) {
                bytes = Arrays.copyOf(bytes, (int) Math.min((long) GROWTH * filled, length));
            }
            int count = read(bytes, filled, bytes.length - filled);
            if (count < 0) {
                throw new EOFException();
            }
            filled += count;
        }
        return bytes;
    }

    /**
     * Consumes the bytes up to and including the next line feed, and returns a view of them. Returns null, and consumes
     * nothing, if the first {@code maxLength} bytes hold no line feed.
     */
    public @Nullable Bytes readLine(int maxLength) throws IOException {
        for (int length = 0; length < maxLength; length++) {
            require(length + 1);
            if (buffer[position + length] == '\n') {
                return readBytes(length + 1);
            }
        }
        return null;
    }

    /** Consumes between 1 and {@code length} bytes into the target, and returns how many, or -1 at the end. */
    public int read(byte[] target, int offset, int length) throws IOException {
        if (position == limit && length >= MIN_DIRECT_READ && mark == NO_MARK && endOffset == UNKNOWN_END) {
            int count = source.read(target, offset, length);
            bufferOffset += Math.max(count, 0);
            return count;
        }
        if (!hasMore()) {
            return -1;
        }
        int count = Math.min(length, limit - position);
        System.arraycopy(buffer, position, target, offset, count);
        position += count;
        return count;
    }

    /** Gives back the last bytes that were consumed from a stream, and drops the mark. */
    public void unread(Bytes bytes) {
        byte[] joined = new byte[bytes.length() + limit - position];
        bytes.copyTo(joined, 0);
        System.arraycopy(buffer, position, joined, bytes.length(), limit - position);
        bufferOffset = offset() - bytes.length();
        buffer = joined;
        mark = NO_MARK;
        position = 0;
        limit = joined.length;
    }

    /** Keeps the bytes from here on in one piece, for {@link #takeSinceMark()}. */
    public void mark() {
        mark = position;
    }

    /** Returns a view of the bytes that were consumed since {@link #mark()}, and drops the mark. */
    public Bytes takeSinceMark() {
        Bytes consumed = Bytes.wrap(buffer, mark, position - mark);
        mark = NO_MARK;
        return consumed;
    }

    /** Brings a file's checksum up to the last byte that was consumed. */
    public void updateChecksum() {
        if (checksum != null) {
            checksum.update(buffer, checksumPosition, position - checksumPosition);
            checksumPosition = position;
        }
    }

    private void require(int count) throws IOException {
        if (limit - position < count && !fill(count)) {
            throw new EOFException();
        }
    }

    /** Reads until that many bytes are buffered, and returns false if the input ends first. */
    private boolean fill(int count) throws IOException {
        if (count > endOffset - offset()) {
            return false;
        }
        while (limit - position < count) {
            if (limit == buffer.length) {
                replaceBuffer(count);
            }
            int read = source.read(buffer, limit, Math.min(buffer.length - limit, readSize));
            if (read < 0) {
                return false;
            }
            limit += read;
        }
        return true;
    }

    private void replaceBuffer(int count) throws MalformedRespException {
        int start = mark == NO_MARK ? position : mark;
        long kept = (long) limit - start;
        long needed = (long) position - start + count;
        if (needed > MAX_LENGTH) {
            throw new MalformedRespException(offset(), "a request is larger than 2 GB");
        }
        // Many small pieces double the buffer. For one large piece, the buffer grows to just past that piece's end.
        long wanted = needed + (count - buffered() > 1 && count > readSize ? 0 : kept);
        long capacity = endOffset == UNKNOWN_END
                ? Math.min(wanted, GROWTH * kept) + readSize
                : Math.min(Math.max(wanted, readSize), endOffset - bufferOffset - start);
        byte[] replacement = new byte[(int) Math.min(capacity, MAX_LENGTH)];
        System.arraycopy(buffer, start, replacement, 0, (int) kept);
        updateChecksum();
        buffer = replacement;
        bufferOffset += start;
        position -= start;
        limit -= start;
        checksumPosition = position;
        mark = mark == NO_MARK ? NO_MARK : 0;
    }

    /** Where the bytes come from. */
    @FunctionalInterface
    public interface Source {

        /** Waits for at least one byte, and returns how many it has read, or -1 at the end. */
        int read(byte[] target, int offset, int length) throws IOException;
    }
}
