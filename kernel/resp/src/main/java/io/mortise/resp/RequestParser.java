package io.mortise.resp;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.bytes.Words;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns what a connection sends into requests, wherever the reads happen to cut it.
 *
 * <p>Each read is a new array that never changes, so a word is a view of it, and can be kept while its request waits.
 * Only a word or a line that a read cuts is copied. Memory follows the bytes that have arrived, never a declared length.
 */
final class RequestParser {

    /** The longest inline command or header line. */
    private static final int MAX_LINE = 64 << 10;

    /** The most words, and the longest, that a client may send before it has authenticated. */
    private static final int MAX_RESTRICTED_WORDS = 10;

    private static final int MAX_RESTRICTED_WORD = 16 << 10;

    /** Room for this many words is made on trust. */
    private static final int TRUSTED_WORDS = 64;

    /** About what a word costs on the heap besides its bytes. */
    private static final int WORD_OVERHEAD = 32;

    private static final long INCOMPLETE = Long.MIN_VALUE;
    private static final long MALFORMED = Long.MAX_VALUE;
    private static final int LINE_END = 2;
    private static final Bytes[] NO_WORDS = {};
    private static final byte[] NOTHING = {};

    private final IntSupplier maxBulkLength;
    private final long maxRequestSize;
    private final LongPredicate room;

    /** The start of a line that the last read cut. */
    private byte[] carried = NOTHING;

    private int position;
    private List<Bytes[]> requests = List.of();

    // The request that the last read cut, if wordsWanted is not 0.
    private Bytes[] words = NO_WORDS;
    private int wordCount;
    private int wordsWanted;
    private long requestSize;
    private @Nullable CutWord cutWord;

    RequestParser(IntSupplier maxBulkLength, long maxRequestSize, LongPredicate room) {
        this.room = room;
        this.maxBulkLength = maxBulkLength;
        this.maxRequestSize = maxRequestSize;
    }

    /** Parses the next {@code length} bytes of the source, and adds the whole requests, also those before a fault. */
    void read(Source source, int length, List<Bytes[]> found) throws ProtocolException {
        requests = found;
        try {
            read(source, length);
        } finally {
            requests = List.of();
        }
    }

    /** Whether the last read ended within a request's words. */
    boolean isWithinRequest() {
        return wordsWanted != 0;
    }

    /** About how much memory is kept for a request that is not whole yet. */
    long unfinishedBytes() {
        if (cutWord != null) {
            return requestSize - cutWord.size + cutWord.collected.length;
        }
        return carried.length + (isWithinRequest() ? requestSize : 0);
    }

    /** Refuses the request that has begun, if it is too large for a client that has not authenticated. */
    void requireSmallRequest() throws ProtocolException {
        if (wordsWanted > MAX_RESTRICTED_WORDS) {
            throw new ProtocolException("unauthenticated multibulk length");
        }
        if (cutWord != null && cutWord.total - LINE_END > MAX_RESTRICTED_WORD) {
            throw new ProtocolException("unauthenticated bulk length");
        }
    }

    private void read(Source source, int length) throws ProtocolException {
        int rest = length;
        if (cutWord != null) {
            rest -= cutWord.fill(source, length);
            if (!cutWord.isWhole()) {
                return;
            }
            words[wordCount++] = cutWord.word();
            cutWord = null;
        }
        byte[] input = Arrays.copyOf(carried, carried.length + rest);
        source.read(input, carried.length, rest);
        position = 0;
        boolean progress = wordsWanted == 0 || readWords(input, words, wordCount, wordsWanted);
        while (progress && position < input.length) {
            progress = input[position] == '*' ? readArray(input) : readInline(input);
        }
        carried = position == input.length ? NOTHING : Arrays.copyOfRange(input, position, input.length);
    }

    private boolean readArray(byte[] input) throws ProtocolException {
        long count = readHeader(input, "too big mbulk count string");
        if (count == INCOMPLETE) {
            return false;
        }
        if (count > Integer.MAX_VALUE) {
            throw new ProtocolException("invalid multibulk length");
        }
        requestSize = 0;
        return count <= 0 || readWords(input, new Bytes[(int) Math.min(count, TRUSTED_WORDS)], 0, (int) count);
    }

    /** Reads the rest of a request, and tells whether it is whole. If not, the fields keep it for the next read. */
    private boolean readWords(byte[] input, Bytes[] begun, int present, int wanted) throws ProtocolException {
        Bytes[] found = begun;
        int count = present;
        while (count < wanted && position < input.length) {
            if (count == found.length) {
                found = Arrays.copyOf(found, (int) Math.min(wanted, 2L * count));
            }
            Bytes word = readWord(input);
            if (word == null) {
                break;
            }
            found[count++] = word;
        }
        if (count < wanted) {
            words = found;
            wordCount = count;
            wordsWanted = wanted;
            return false;
        }
        if (wordsWanted != 0) {
            words = NO_WORDS;
            wordsWanted = 0;
        }
        requests.add(found);
        return true;
    }

    private @Nullable Bytes readWord(byte[] input) throws ProtocolException {
        byte type = input[position];
        long length = readHeader(input, "too big bulk count string");
        if (length == INCOMPLETE) {
            return null;
        }
        if (type != '$') {
            throw new ProtocolException("expected '$', got '" + (char) Byte.toUnsignedInt(type) + "'");
        }
        if (length < 0 || (length > MAX_LINE && length > maxBulkLength.getAsInt())) {
            throw new ProtocolException("invalid bulk length");
        }
        int start = position;
        int available = input.length - start;
        if (length + LINE_END > available) {
            cutWord = new CutWord((int) length, Bytes.wrap(input, start, available));
            position = input.length;
            return null;
        }
        weigh(length + WORD_OVERHEAD);
        position += (int) length + LINE_END;
        return Bytes.wrap(input, start, (int) length);
    }

    /** Reads a type byte, a number and a line end. Returns the number, {@link #INCOMPLETE} or {@link #MALFORMED}. */
    private long readHeader(byte[] input, String tooLong) throws ProtocolException {
        int start = position + 1;
        if (start + 3 < input.length) { // Most counts and lengths have one digit or two.
            int first = input[start] - '0';
            int second = input[start + 1] - '0';
            if (first >= 0 && first <= 9 && input[start + 1] == '\r') {
                position = start + 1 + LINE_END;
                return first;
            }
            if (first > 0 && first <= 9 && second >= 0 && second <= 9 && input[start + 2] == '\r') {
                position = start + 2 + LINE_END;
                return 10L * first + second;
            }
        }
        int end = findLineEnd(input, '\r', tooLong);
        if (end < 0 || end + 1 == input.length) {
            return INCOMPLETE;
        }
        position = end + LINE_END;
        return Math.max(-1, Numbers.parseOr(Bytes.wrap(input, start, Math.max(0, end - start)), MALFORMED));
    }

    private boolean readInline(byte[] input) throws ProtocolException {
        int end = findLineEnd(input, '\n', "too big inline request");
        if (end < 0) {
            return false;
        }
        List<Bytes> line = Words.split(Bytes.wrap(input, position, end - position));
        position = end + 1;
        if (line == null) {
            throw new ProtocolException("unbalanced quotes in request");
        }
        if (line.isEmpty()) {
            return true;
        }
        // A web page can make a browser post commands to a server on the user's own machine.
        if (line.get(0).is("POST") || line.get(0).is("Host:")) {
            throw new ProtocolException("this is not an HTTP server");
        }
        requests.add(line.toArray(Bytes[]::new));
        return true;
    }

    private int findLineEnd(byte[] input, char terminator, String tooLong) throws ProtocolException {
        int end = Bytes.wrap(input).indexOf(terminator, position);
        if (end < 0 && input.length - position > MAX_LINE) {
            throw new ProtocolException(tooLong);
        }
        return end;
    }

    private void weigh(long bytes) throws ProtocolException {
        requestSize += bytes;
        if (requestSize > maxRequestSize) {
            throw tooLarge();
        }
    }

    private ProtocolException tooLarge() {
        return new ProtocolException("request is larger than the limit of " + maxRequestSize + " bytes");
    }

    /** Bytes that have arrived. */
    interface Source {
        /** Copies the next bytes. */
        void read(byte[] target, int offset, int length);
    }

    /** A word that spans reads, collected with its line end in an array that grows as the bytes come. One that
     * cannot be kept is refused at its end, since a client that is still sending would not see the error. */
    private final class CutWord {

        private static final int GROWTH = 8;

        private final int total;
        private byte[] collected = NOTHING;
        private int size;
        private @Nullable ProtocolException refusal;

        CutWord(int length, Bytes start) throws ProtocolException {
            weigh(WORD_OVERHEAD);
            total = length + LINE_END;
            fill((target, offset, count) -> start.copyTo(target, offset), start.length());
        }

        /** Takes what it needs of the available bytes, and returns how many. */
        int fill(Source source, int available) throws ProtocolException {
            int taken = Math.min(available, total - size);
            requestSize += taken;
            if (refusal == null) {
                refusal = makeRoom(size + taken);
            }
            if (refusal == null) {
                source.read(collected, size, taken);
            } else {
                collected = NOTHING;
            }
            size += taken;
            if (refusal != null && isWhole()) {
                throw refusal;
            }
            return taken;
        }

        /** Returns why there is no room, or null. */
        private @Nullable ProtocolException makeRoom(int needed) {
            if (requestSize - needed + total > maxRequestSize) {
                return tooLarge();
            }
            return needed <= collected.length || growTo(capacityFor(needed))
                    ? null
                    : new ProtocolException("the Java heap has no room for the request");
        }

        private boolean growTo(int capacity) {
            if (!room.test(capacity)) {
                return false;
            }
            try {
                collected = Arrays.copyOf(collected, capacity);
                return true;
            } catch (OutOfMemoryError fragmented) { // The room is there, but not in one piece. Only trying tells.
                return false;
            }
        }

        boolean isWhole() {
            return size == total;
        }

        Bytes word() {
            return Bytes.wrap(collected, 0, total - LINE_END);
        }

        /** The steps end exactly at the total, so that the last copy is of a small fraction of it. */
        private int capacityFor(int needed) {
            int capacity = (int) Math.min(total, maxRequestSize);
            while (capacity / GROWTH >= needed) {
                capacity /= GROWTH;
            }
            return capacity;
        }
    }
}
