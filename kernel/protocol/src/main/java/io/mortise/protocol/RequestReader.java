package io.mortise.protocol;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.bytes.Words;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntSupplier;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Parses a client's requests, wherever the reads happen to cut them. Bytes are {@linkplain #append appended} as they
 * arrive, and parsed only when the {@linkplain #next next} request is wanted. The reader never waits. Like Redis, it
 * accepts inline commands, and skips the two bytes of a line end without checking both.
 *
 * <p>A request is an array of offsets into the buffer, so no argument is copied. A byte of the buffer never changes
 * once it is written: when the buffer is full, the unparsed rest moves to a new one. A request therefore stays valid for
 * as long as anybody keeps it.
 *
 * <p>Memory follows the bytes that have arrived, never a length that the sender has only declared.
 */
public final class RequestReader {

    /** The longest inline command or header line. */
    private static final int MAX_LINE = 64 << 10;

    /**
     * A longer inline command is accepted if its end has arrived by the time that it is parsed, as in Redis. This limits
     * such a command, since any amount of input can pile up behind a blocked client.
     */
    private static final int MAX_COMPLETE_INLINE = 5 * MAX_LINE;

    /** A buffer is dropped once it holds more than this many bytes of requests that have been returned. */
    private static final int MAX_RETAINED = 256 << 10;

    /** The most arguments, and the longest, that a client may send before it has authenticated. */
    private static final int MAX_UNAUTHENTICATED_ARGUMENTS = 10;

    private static final int MAX_UNAUTHENTICATED_LENGTH = 16 << 10;

    /** Room for this many arguments is made before they have arrived. */
    private static final int INITIAL_ARGUMENTS = 64;

    /** About what a command needs on the heap for each argument, besides its bytes. */
    private static final int ARGUMENT_OVERHEAD = 32;

    /** The buffer for a large argument grows by this factor. */
    private static final int GROWTH = 8;

    /** Room for the options that may follow a large argument, which would otherwise cause another copy of it. */
    private static final int TRAILING_ROOM = 1 << 10;

    private static final int MAX_BUFFER = Integer.MAX_VALUE - 16;
    private static final long INCOMPLETE = Long.MIN_VALUE;
    private static final long MALFORMED = Long.MAX_VALUE;
    private static final int LINE_END = 2;
    private static final VarHandle FOUR_BYTES =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);

    private static final int[] NO_BOUNDS = {};
    private static final byte[] NO_BYTES = {};

    private final IntSupplier maxBulkLength;
    private final long maxRequestSize;
    private final LongPredicate hasRoom;

    // | parsed requests | parsed part of the next request | unparsed | free |
    //                 start                           position    limit
    private byte[] buffer = NO_BYTES;
    private int start;
    private int position;
    private int limit;

    /** Whether the parser has come to the end of the bytes since the last {@link #append}. */
    private boolean needsInput = true;

    /** The array of the last request, if that is not the buffer: after an inline command, or a large request. */
    private byte @Nullable [] ownArray;

    // The request that the end of the bytes has cut, if argumentCount is not 0.
    private int[] cutBounds = NO_BOUNDS;
    private int argumentsRead;
    private int argumentCount;

    /** The declared length of the argument that is cut, and the request's size up to its end; 0 if none is cut. */
    private long awaitedLength;

    private long awaitedSize;

    /**
     * Why the request is refused. The error waits until the rest of the cut argument has been dropped, because a client
     * that is still sending would not read it.
     */
    private @Nullable String refusal;

    private long bytesToDrop;

    /**
     * Creates a reader.
     *
     * @param maxBulkLength the longest argument
     * @param maxRequestSize about the most memory that one request may take
     * @param hasRoom whether a buffer of that many bytes may be allocated
     */
    public RequestReader(IntSupplier maxBulkLength, long maxRequestSize, LongPredicate hasRoom) {
        this.maxBulkLength = maxBulkLength;
        this.maxRequestSize = maxRequestSize;
        this.hasRoom = hasRoom;
    }

    /**
     * Takes bytes from the source, and returns how many. It takes fewer than are available only at the end of a large
     * argument. The caller should then parse before it appends the rest, which saves a copy of that argument.
     */
    public int append(Source source, int available) {
        needsInput = false;
        int free = buffer.length - limit;
        boolean endsLargeArgument = free > 0 && awaitedSize > 0 && start + awaitedSize <= buffer.length;
        if (refusal == null && free < available && !endsLargeArgument && !moveToNewBuffer(available)) {
            refuse("the Java heap has no room for the request");
        }
        if (refusal != null) {
            bytesToDrop -= available;
            return available;
        }
        int taken = Math.min(available, buffer.length - limit);
        source.read(buffer, limit, taken);
        limit += taken;
        return taken;
    }

    /**
     * Parses the next request, or returns null if its bytes have not all arrived.
     *
     * @return for each argument, its offset in {@link #array()} and then its length
     * @throws ProtocolException if the stream cannot be read any further
     */
    public int @Nullable [] next() throws ProtocolException {
        if (ownArray != null) {
            ownArray = null;
        }
        int[] request = argumentCount == 0 ? readRequest() : resumeCutRequest();
        while (request != null && request.length == 0) { // An empty line, or an array of nothing, is no request.
            start = position;
            request = readRequest();
        }
        if (request == null) {
            awaitInput();
        } else {
            start = position;
        }
        return request;
    }

    /** The array that holds the arguments of the request that {@link #next()} has just returned. */
    public byte[] array() {
        return ownArray == null ? buffer : ownArray;
    }

    /** Whether {@link #next()} has returned null, and no byte has been appended since. */
    public boolean needsInput() {
        return needsInput;
    }

    /** Whether no byte is kept. */
    public boolean isEmpty() {
        return limit == 0;
    }

    /** The bytes that may hold whole requests, which {@link #next()} has not been asked for yet. */
    public int unparsedBytes() {
        return needsInput ? 0 : limit - start;
    }

    /** About how much memory is kept for a request whose rest has not arrived. */
    public long incompleteBytes() {
        long reserved = Math.min(buffer.length - start, awaitedSize);
        return needsInput ? Math.max(limit - start, reserved) + (long) ARGUMENT_OVERHEAD * argumentsRead : 0;
    }

    /** Refuses the incomplete request, if there is one and it is too large for a client that has not authenticated. */
    public void requireSmallRequest() throws ProtocolException {
        if (argumentCount > MAX_UNAUTHENTICATED_ARGUMENTS) {
            throw new ProtocolException("unauthenticated multibulk length");
        }
        if (Math.max(awaitedLength, bytesToDrop) > MAX_UNAUTHENTICATED_LENGTH) {
            throw new ProtocolException("unauthenticated bulk length");
        }
    }

    /** Drops all bytes that have not been returned as requests. */
    public void clear() {
        buffer = NO_BYTES;
        start = 0;
        position = 0;
        limit = 0;
        forgetCutRequest();
    }

    /** The requests that follow a large one move to a new buffer. Otherwise one that blocks would keep the large one. */
    private int @Nullable [] resumeCutRequest() throws ProtocolException {
        int[] request = readArguments(cutBounds, argumentsRead, argumentCount);
        if (request != null && position > MAX_RETAINED) {
            ownArray = buffer;
            start = position;
            dropReturnedBytes();
        }
        return request;
    }

    private int @Nullable [] readRequest() throws ProtocolException {
        int header = limit - position < Integer.BYTES ? 0 : (int) FOUR_BYTES.get(buffer, position) ^ ('*' | '0' << 8);
        long count = (header >>> 8) & 0xFFL;
        if ((header & 0xFF00FF) == '\r' << 16 && count <= 9) { // Most counts have one digit.
            position += Integer.BYTES;
        } else if (position == limit) {
            return null;
        } else if (buffer[position] != '*') {
            return readInline();
        } else {
            count = readHeader("too big mbulk count string");
        }
        if (count <= 0) {
            return count == INCOMPLETE ? null : NO_BOUNDS;
        }
        if (count > Integer.MAX_VALUE) {
            throw new ProtocolException("invalid multibulk length");
        }
        return readArguments(new int[2 * Math.min((int) count, INITIAL_ARGUMENTS)], 0, (int) count);
    }

    private int @Nullable [] readArguments(int[] begun, int present, int count) throws ProtocolException {
        int[] bounds = begun;
        int read = readShortArguments(bounds, present);
        for (; read < count && position < limit; read = readShortArguments(bounds, read + 1)) {
            int length = readBulkHeader();
            if (length < 0) {
                break;
            }
            if (2 * read == bounds.length) {
                bounds = Arrays.copyOf(bounds, 2 * (int) Math.min(count, 2L * read));
            }
            bounds[2 * read] = position;
            bounds[2 * read + 1] = length;
            position += length + LINE_END;
        }
        if (position - start + (long) ARGUMENT_OVERHEAD * read > maxRequestSize) {
            throw new ProtocolException(tooLarge());
        }
        if (read < count) {
            cutBounds = bounds;
            argumentsRead = read;
            argumentCount = count;
            return null;
        }
        if (argumentCount != 0) {
            forgetCutRequest();
        }
        return bounds;
    }

    /** Reads an argument's header and returns its length; or returns -1, and reads nothing, if the argument is cut. */
    private int readBulkHeader() throws ProtocolException {

        int header = position;
        long length = readHeader("too big bulk count string");
        if (length == INCOMPLETE) {
            return -1;
        }
        if (buffer[header] != '$') {
            throw new ProtocolException("expected '$', got '" + (char) Byte.toUnsignedInt(buffer[header]) + "'");
        }
        if (length < 0 || (length > MAX_LINE && length > maxBulkLength.getAsInt())) {
            throw new ProtocolException("invalid bulk length");
        }
        if (length + LINE_END > limit - position) {
            awaitedLength = length;
            awaitedSize = position - start + length + LINE_END;
            position = header;
            return -1;
        }
        return (int) length;
    }

    /**
     * Reads the next arguments for as long as they are whole, fit in the bounds, and have a length of one digit or two, as
     * most have. Returns how many arguments have been read in all.
     */
    private int readShortArguments(int[] bounds, int present) {
        byte[] bytes = buffer;
        int end = limit;
        int at = position;
        int index = 2 * present;
        while (index != bounds.length && end - at >= Integer.BYTES) {
            int header = (int) FOUR_BYTES.get(bytes, at) ^ ('$' | '0' << 8);
            int length = header >>> 8 & 0xFF;
            int first = at + Integer.BYTES;
            if (length > 9) {
                break;
            }
            if ((header & 0xFF00FF) != '\r' << 16) {
                int ones = (header >>> 16 & 0xFF) ^ '0';
                if ((header & 0xFF0000FF) != '\r' << 24 || length == 0 || ones > 9) {
                    break;
                }
                length = 10 * length + ones;
                first++;
            }
            if (length + LINE_END > end - first) {
                break;
            }
            bounds[index] = first;
            bounds[index + 1] = length;
            index += 2;
            at = first + length + LINE_END;
        }
        position = at;
        return index >> 1;
    }

    /** Reads a type byte, a number and a line end. Returns the number, {@link #INCOMPLETE} or {@link #MALFORMED}. */
    private long readHeader(String tooLong) throws ProtocolException {
        int digits = position + 1;
        int end = findLineEnd('\r', tooLong);
        if (end < 0 || end + 1 == limit) {
            return INCOMPLETE;
        }
        position = end + LINE_END;
        return Math.max(-1, Numbers.parseOr(Bytes.wrap(buffer, digits, Math.max(0, end - digits)), MALFORMED));
    }

    private int @Nullable [] readInline() throws ProtocolException {
        int end = findLineEnd('\n', "too big inline request");
        if (end < 0) {
            return null;
        }
        if (end - position > MAX_COMPLETE_INLINE) {
            throw new ProtocolException("too big inline request");
        }
        List<Bytes> arguments = Words.split(Bytes.wrap(buffer, position, end - position));
        if (arguments == null) {
            throw new ProtocolException("unbalanced quotes in request");
        }
        // A web page can make a browser post commands to a server on the user's own machine.
        if (!arguments.isEmpty()
                && (arguments.get(0).is("POST") || arguments.get(0).is("Host:"))) {
            throw new ProtocolException("this is not an HTTP server");
        }
        byte[] unquoted = new byte[end - position];
        int[] bounds = new int[2 * arguments.size()];
        for (int index = 0, offset = 0; index < arguments.size(); index++) {
            Bytes argument = arguments.get(index);
            argument.copyTo(unquoted, offset);
            bounds[2 * index] = offset;
            bounds[2 * index + 1] = argument.length();
            offset += argument.length();
        }
        position = end + 1;
        ownArray = arguments.isEmpty() ? null : unquoted;
        return bounds;
    }

    private int findLineEnd(char terminator, String tooLong) throws ProtocolException {
        int end = Bytes.wrap(buffer, 0, limit).indexOf(terminator, position);
        if (end < 0 && limit - position > MAX_LINE) {
            throw new ProtocolException(tooLong);
        }
        return end;
    }

    private void awaitInput() throws ProtocolException {
        needsInput = true;
        if (refusal == null && awaitedSize > maxRequestSize) {
            refuse(tooLarge());
        }
        if (refusal != null || start == limit) {
            clear(); // An idle connection keeps no buffer.
        } else if (start > MAX_RETAINED) {
            dropReturnedBytes();
        }
        if (refusal != null && bytesToDrop <= 0) {
            throw new ProtocolException(refusal);
        }
    }

    /** Copies the rest only if it is the smaller part, which keeps the total of all copies linear. */
    private void dropReturnedBytes() {
        if (limit - start < start) {
            moveToNewBuffer(0);
        }
    }

    private void refuse(String reason) {
        refusal = reason;
        bytesToDrop = awaitedSize - (limit - start);
    }

    private String tooLarge() {
        return "request is larger than the limit of " + maxRequestSize + " bytes";
    }

    private void forgetCutRequest() {
        if (argumentCount != 0) {
            cutBounds = NO_BOUNDS;
        }
        argumentsRead = 0;
        argumentCount = 0;
        awaitedLength = 0;
        awaitedSize = 0;
    }

    /** Moves the bytes that are still needed to a buffer with room for that many more, and tells whether it could. */
    private boolean moveToNewBuffer(int added) {
        long needed = (long) limit - start + added;
        int capacity = (int) Math.min(capacityFor(needed), MAX_BUFFER);
        if (needed > capacity || !hasRoom.test(capacity)) {
            return false;
        }
        byte[] larger;
        try {
            larger = new byte[capacity];
        } catch (OutOfMemoryError fragmented) { // The heap has the room, but not in one piece.
            return false;
        }
        System.arraycopy(buffer, start, larger, 0, limit - start);
        for (int index = 0; index < argumentsRead; index++) {
            cutBounds[2 * index] -= start;
        }
        buffer = larger;
        position -= start;
        limit -= start;
        start = 0;
        return true;
    }

    /**
     * Many small arguments or requests make the buffer grow by half. For a large argument it grows in steps that end
     * exactly at the argument's end, so the last copy is of a small part of it.
     */
    private long capacityFor(long needed) {
        if (awaitedSize <= needed) {
            return needed + (awaitedSize > 0 && limit - start < awaitedSize ? position - start : limit - start) / 2;
        }
        long step = awaitedSize + TRAILING_ROOM;
        while (step / GROWTH >= needed) {
            step /= GROWTH;
        }
        return Math.max(step, needed + (position - start) / 2);
    }

    /** Bytes that have arrived. */
    @FunctionalInterface
    public interface Source {

        /** Copies the next bytes. */
        void read(byte[] target, int offset, int length);
    }
}
