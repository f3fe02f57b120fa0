package io.mortise.replication;

import io.mortise.api.bytes.Bytes;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Reads what a primary sends: lines, a snapshot, and requests together with their exact bytes.
 *
 * <p>A full buffer is replaced, never overwritten, so all that it hands out stays valid. It grows only as fast as data
 * arrives, so a damaged length costs no more memory than the input justifies.
 */
final class Intake {

    private static final int BUFFER_SIZE = 128 << 10;
    private static final int LARGEST_BUFFER = Integer.MAX_VALUE - 1024;
    private static final int LONGEST_LINE = 4096;

    private final Source source;
    private byte[] buffer = new byte[0];

    /** Where the line or request that is being read begins. */
    private int start;

    private int position;
    private int limit;

    Intake(Source source) {
        this.source = source;
    }

    /** The next line that is not empty, without its end. */
    String line() throws IOException {
        String line = "";
        while (line.isEmpty()) {
            start = position;
            while (nextByte() != '\n') {
                check(position - start < LONGEST_LINE, "a line is too long");
            }
            line = taken().toString().strip();
        }
        return line;
    }

    Bytes bytes(int length) throws IOException {
        start = position;
        require(length);
        position += length;
        return taken();
    }

    Sent request() throws IOException {
        start = position;
        int count = length('*');
        check(count > 0, "a request is empty");
        List<Bytes> words = new ArrayList<>(Math.min(count, 16));
        while (words.size() < count) {
            int length = length('$');
            require(length);
            words.add(Bytes.wrap(buffer, position, length));
            position += length;
            check(nextByte() == '\r' && nextByte() == '\n', "a word is longer than it says");
        }
        return new Sent(words, taken());
    }

    /** Takes at least one byte. */
    int read(ByteBuffer target, int most) throws IOException {
        int length = Math.min(most, target.remaining());
        if (position < limit) {
            length = Math.min(length, limit - position);
            target.put(buffer, position, length);
            position += length;
        } else {
            length = source.read(target.array(), target.arrayOffset() + target.position(), length);
            target.position(target.position() + length);
        }
        return length;
    }

    /** Gives back the last bytes that were {@linkplain #read read}. */
    void unread(Bytes bytes) {
        byte[] joined = Arrays.copyOf(bytes.toArray(), bytes.length() + limit - position);
        System.arraycopy(buffer, position, joined, bytes.length(), limit - position);
        buffer = joined;
        position = 0;
        limit = joined.length;
    }

    private int length(char marker) throws IOException {
        check(nextByte() == marker, "a request is no array of strings");
        long length = 0;
        for (int digit = nextByte(); digit != '\r'; digit = nextByte()) {
            length = 10 * length + digit - '0';
            check(digit >= '0' && digit <= '9' && length <= LARGEST_BUFFER, "a length is out of range");
        }
        check(nextByte() == '\n', "a length has no end");
        return (int) length;
    }

    private int nextByte() throws IOException {
        require(1);
        return buffer[position++];
    }

    private Bytes taken() {
        return Bytes.wrap(buffer, start, position - start);
    }

    private void require(int count) throws IOException {
        while (limit - position < count) {
            if (limit == buffer.length) {
                replaceBuffer(count);
            }
            limit += source.read(buffer, limit, Math.min(buffer.length - limit, BUFFER_SIZE));
        }
    }

    private void replaceBuffer(int count) throws IOException {
        long kept = (long) limit - start;
        long needed = (long) position - start + count;
        check(needed <= LARGEST_BUFFER, "a request is larger than 2 GB");
        long size = Math.min(4 * kept, needed + (count > BUFFER_SIZE ? 0 : kept)) + BUFFER_SIZE;
        byte[] next = new byte[(int) Math.min(size, LARGEST_BUFFER)];
        System.arraycopy(buffer, start, next, 0, (int) kept);
        buffer = next;
        position -= start;
        limit -= start;
        start = 0;
    }

    private static void check(boolean sound, String fault) throws IOException {
        if (!sound) {
            throw new IOException("the primary breaks the protocol: " + fault);
        }
    }

    /** Where the bytes come from. */
    interface Source {

        /** Reads at least one byte, or throws. */
        int read(byte[] target, int offset, int length) throws IOException;
    }

    /** A request, and the bytes in which it came. */
    record Sent(List<Bytes> words, Bytes raw) {}
}
