package io.mortise.protocol;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Encodes RESP2 or RESP3 into a buffer that grows as needed. Its static methods encode a single command. */
public final class RespWriter implements Reply {

    /** About the largest array that a JVM can allocate. */
    public static final int NO_LIMIT = Integer.MAX_VALUE - 16;

    private static final String NO_ROOM = "OOM the Java heap has no room for the reply.";
    private static final Bytes LINE_END = Bytes.of("\r\n");
    private static final int LINE_END_BYTES = '\r' | '\n' << 8;
    private static final VarHandle TWO_BYTES =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle FOUR_BYTES =
            MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final int INITIAL_CAPACITY = 256;

    /** A buffer that has grown past this is dropped when it is cleared. */
    private static final int RETAINED_CAPACITY = 4 << 20;

    /** A type byte, a number and a line end. */
    private static final int MAX_HEADER = 1 + Numbers.MAX_DIGITS + 2;

    /** The header of an aggregate of at most nine elements. */
    private static final int SHORT_HEADER = 4;

    private final int limit;
    private final @Nullable LongPredicate room;
    private byte[] buffer = new byte[INITIAL_CAPACITY];
    private int size;
    private boolean resp3;
    private int lastPush = -1;

    /** Creates a writer for data that cannot be refused, such as the journal. It fails with {@link OutOfMemoryError}. */
    public RespWriter(int limit) {
        this(limit, null);
    }

    /**
     * Creates a writer of replies, which throws {@link ReplyTooLargeException} when its buffer may not grow.
     *
     * @param limit the largest buffer
     * @param room whether a buffer of that many bytes may be allocated
     */
    public RespWriter(int limit, @Nullable LongPredicate room) {
        this.limit = limit;
        this.room = room;
    }

    /** Encodes a command, which is an array of bulk strings, into an array of exactly its size. */
    public static byte[] encodeCommand(List<Bytes> arguments) {
        long size = headerSize(arguments.size());
        for (Bytes argument : arguments) {
            size += headerSize(argument.length()) + 2L + argument.length();
        }
        ByteBuffer encoded = ByteBuffer.allocate(Math.toIntExact(size));
        encodeCommand(arguments, piece -> encoded.put(piece.array(), piece.offset(), piece.length()));
        return encoded.array();
    }

    /** Encodes a command in pieces, without copying an argument. A piece is valid only until the output returns. */
    public static void encodeCommand(List<Bytes> arguments, Consumer<Bytes> output) {
        byte[] header = new byte[MAX_HEADER];
        output.accept(Bytes.wrap(header, 0, writeHeader(header, 0, '*', arguments.size())));
        for (Bytes argument : arguments) {
            output.accept(Bytes.wrap(header, 0, writeHeader(header, 0, '$', argument.length())));
            output.accept(argument);
            output.accept(LINE_END);
        }
    }

    private static int headerSize(int number) {
        return 1 + Numbers.digitCount(number) + 2;
    }

    /** Sets the protocol of what is written from now on. It is RESP2 at first. */
    public void use(Protocol protocol) {
        resp3 = protocol == Protocol.RESP3;
    }

    /** The number of bytes that have been written. */
    public int size() {
        return size;
    }

    /** A view of what has been written, valid until the next change. */
    public Bytes written() {
        return Bytes.wrap(buffer, 0, size);
    }

    /** Whether a push has been written since the buffer had that size. */
    public boolean hasPushSince(int earlierSize) {
        return lastPush >= earlierSize;
    }

    /** The message of the reply that starts at the position, if that is an error and the last thing written. */
    public @Nullable Bytes errorAt(int position) {
        return position < size && buffer[position] == '-'
                ? Bytes.wrap(buffer, position + 1, size - position - 3)
                : null;
    }

    /** Drops what was written since the buffer had that size. */
    public void rewind(int earlierSize) {
        size = earlierSize;
        lastPush = -1;
    }

    /** Drops all that was written. */
    public void clear() {
        rewind(0);
        if (buffer.length > RETAINED_CAPACITY) {
            buffer = new byte[INITIAL_CAPACITY];
        }
    }

    /** Removes and returns all that was written. The result stays valid, and a large buffer is not copied for it. */
    public Bytes take() {
        Bytes taken = buffer.length > RETAINED_CAPACITY && size > buffer.length / 2
                ? written()
                : written().copy();
        clear();
        return taken;
    }

    /** Removes what was written since the buffer had that size, and returns a copy of it. */
    public Bytes takeFrom(int earlierSize) {
        Bytes taken = written().slice(earlierSize, size).copy();
        rewind(earlierSize);
        return taken;
    }

    /** Grows if need be, and tells whether that many more bytes are now sure to fit. */
    public boolean makeRoomFor(long bytes) {
        try {
            reserve(bytes);
            return true;
        } catch (CommandException noRoom) {
            return false;
        }
    }

    /** Writes the error or, if it does not fit, the short error of {@link ReplyTooLargeException}. */
    public void errorOrTooLarge(Bytes message) {
        try {
            error(message);
        } catch (CommandException noRoom) {
            error(noRoom.reply());
        }
    }

    /** Appends bytes that are RESP already. Only the limit can refuse them: the heap's room is not checked. */
    public void raw(Bytes encoded) {
        if (encoded.length() > buffer.length - size) {
            buffer = Arrays.copyOf(buffer, capacityFor((long) size + encoded.length()));
        }
        encoded.copyTo(buffer, size);
        size += encoded.length();
    }

    /** Puts bytes that are RESP already in front of everything. */
    public void prepend(Bytes encoded) {
        openGap(0, encoded.length());
        encoded.copyTo(buffer, 0);
    }

    @Override
    public Protocol protocol() {
        return resp3 ? Protocol.RESP3 : Protocol.RESP2;
    }

    @Override
    public void ok() {
        reserve(5);
        buffer[size] = '+';
        size = endLine(buffer, size + 1, 'O', 'K');
    }

    @Override
    public void status(String text) {
        oneLine('+', Bytes.of(text));
    }

    @Override
    public void error(Bytes message) {
        int end = message.length();
        while (end > 0 && isLineBreak(message.at(end - 1))) {
            end--;
        }
        oneLine('-', message.slice(0, end));
    }

    @Override
    public void integer(long value) {
        header(':', value);
    }

    @Override
    public void bulk(Bytes value) {
        int length = value.length();
        reserve(MAX_HEADER + 2L + length);
        byte[] target = buffer;
        int start = writeHeader(target, size, '$', length);
        size = endLine(target, start + length);
        value.copyTo(target, start);
    }

    @Override
    public void decimal(double value) {
        if (!Doubles.isPlainInteger(value)) {
            decimal(Doubles.format(value));
        } else if (resp3) {
            header(',', (long) value);
        } else {
            reserve(2L * MAX_HEADER);
            int start = writeHeader(buffer, size, '$', Numbers.digitCount((long) value));
            size = endLine(buffer, Numbers.writeDigits((long) value, buffer, start));
        }
    }

    @Override
    public void decimal(Bytes text) {
        numeral(',', text);
    }

    @Override
    public void bool(boolean value) {
        if (resp3) {
            line('#', Bytes.of(value ? "t" : "f"));
        } else {
            oneOrZero(value);
        }
    }

    @Override
    public void bigNumber(Bytes digits) {
        numeral('(', digits);
    }

    @Override
    public void verbatim(Bytes format, Bytes text) {
        if (!resp3) {
            bulk(text);
            return;
        }
        reserve(MAX_HEADER + 3L + format.length() + text.length());
        header('=', format.length() + 1L + text.length());
        raw(format);
        raw(Bytes.of(":"));
        raw(text);
        size = endLine(buffer, size);
    }

    @Override
    public void nil() {
        nil('$');
    }

    @Override
    public void nilArray() {
        nil('*');
    }

    @Override
    public void array(long elements) {
        header('*', elements);
    }

    @Override
    public void set(long elements) {
        header(resp3 ? '~' : '*', elements);
    }

    @Override
    public void map(long pairs) {
        header(resp3 ? '%' : '*', resp3 ? pairs : 2 * pairs);
    }

    @Override
    public void push(long elements) {
        lastPush = size;
        header(resp3 ? '>' : '*', elements);
    }

    @Override
    public int begin() {
        reserve(SHORT_HEADER);
        size += SHORT_HEADER;
        return size - SHORT_HEADER;
    }

    @Override
    public void endArray(int begun, long elements) {
        end(begun, '*', elements);
    }

    @Override
    public void endMap(int begun, long pairs) {
        end(begun, resp3 ? '%' : '*', resp3 ? pairs : 2 * pairs);
    }

    private void end(int begun, char type, long count) {
        if (count > 9) {
            openGap(begun, Numbers.digitCount(count) - 1);
        }
        writeHeader(buffer, begun, type, count);
    }

    private void numeral(char resp3Type, Bytes text) {
        if (resp3) {
            line(resp3Type, text);
        } else {
            bulk(text);
        }
    }

    private void nil(char resp2Type) {
        if (resp3) {
            line('_', Bytes.EMPTY);
        } else {
            header(resp2Type, -1);
        }
    }

    private void oneLine(char type, Bytes text) {
        int start = size + 1;
        line(type, text);
        for (int position = start; position < start + text.length(); position++) {
            if (isLineBreak(buffer[position])) {
                buffer[position] = ' ';
            }
        }
    }

    private static boolean isLineBreak(byte character) {
        return character == '\r' || character == '\n';
    }

    private void line(char type, Bytes text) {
        reserve(3L + text.length());
        buffer[size] = (byte) type;
        text.copyTo(buffer, size + 1);
        size = endLine(buffer, size + 1 + text.length());
    }

    private void header(char type, long number) {
        reserve(MAX_HEADER);
        size = writeHeader(buffer, size, type, number);
    }

    private static int writeHeader(byte[] buffer, int position, char type, long number) {
        if (number >= 0 && number <= 9) {
            return endLine(buffer, position, type, '0' + (int) number);
        }
        buffer[position] = (byte) type;
        if (number < 0 || number > 99) {
            return endLine(buffer, Numbers.writeDigits(number, buffer, position + 1));
        }
        int tens = (int) number / 10;
        return endLine(buffer, position + 1, '0' + tens, '0' + (int) number - 10 * tens);
    }

    /** Writes the last two characters of a line together with its end, and returns the position after that. */
    private static int endLine(byte[] buffer, int position, int first, int second) {
        FOUR_BYTES.set(buffer, position, first | second << 8 | LINE_END_BYTES << 16);
        return position + 4;
    }

    private static int endLine(byte[] buffer, int position) {
        TWO_BYTES.set(buffer, position, (short) LINE_END_BYTES);
        return position + 2;
    }

    private void openGap(int position, int length) {
        reserve(length);
        System.arraycopy(buffer, position, buffer, position + length, size - position);
        size += length;
    }

    private void reserve(long more) {
        if (more > buffer.length - size) {
            grow(size + more);
        }
    }

    private void grow(long needed) {
        int capacity = capacityFor(needed);
        if (room == null) {
            buffer = Arrays.copyOf(buffer, capacity);
            return;
        }
        if (!room.test(capacity)) {
            throw new ReplyTooLargeException(NO_ROOM);
        }
        try {
            buffer = Arrays.copyOf(buffer, capacity);
        } catch (OutOfMemoryError fragmented) { // The heap has the room, but not in one piece.
            throw new ReplyTooLargeException(NO_ROOM);
        }
    }

    /** A little extra room keeps a large string from being copied again for the few small values after it. */
    private int capacityFor(long needed) {
        if (needed > limit && room == null) {
            throw new OutOfMemoryError("More than " + limit + " bytes do not fit one buffer");
        }
        if (needed > limit) {
            throw new ReplyTooLargeException("ERR reply is larger than the limit of " + limit + " bytes");
        }
        long step = buffer.length < RETAINED_CAPACITY ? buffer.length : buffer.length / 2;
        return (int) Math.min(limit, Math.max(needed + MAX_HEADER + needed / 256, buffer.length + step));
    }
}
