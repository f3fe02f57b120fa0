package io.mortise.engines.mapdb;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.LongPredicate;
import java.util.stream.IntStream;

/**
 * The entries whose keys end in the same bits, as one MapDB record.
 *
 * <pre>
 * bucket:      | entry | entry | ... | zeros |
 * short entry: | length (2) | key (8) | record (length) |
 * long entry:  | length (2) | key (8) | the record's number in the other file (8) |
 * </pre>
 *
 * A removal leaves zeros at the end, so that MapDB rewrites the bucket in place and needs no room for it.
 */
final class Bucket {

    /** Longer records are stored apart, so that their neighbours do not copy them. */
    static final int LONGEST_INLINE = 320;

    static final int ABSENT = -1;

    private static final int HEADER = Short.BYTES + Long.BYTES;
    private static final int SIZE_STEP = 32;

    private ByteBuffer bytes;

    Bucket(byte[] content) {
        bytes = ByteBuffer.wrap(content);
    }

    /** The bytes that an entry takes in its bucket. */
    static int entrySize(int recordLength) {
        return HEADER + (recordLength > LONGEST_INLINE ? Long.BYTES : recordLength);
    }

    byte[] content() {
        return bytes.array();
    }

    /** The offset of the key's entry, or {@link #ABSENT}. */
    int find(long key) {
        for (int entry = 0; exists(entry); entry = next(entry)) {
            if (key(entry) == key) {
                return entry;
            }
        }
        return ABSENT;
    }

    int length(int entry) {
        return bytes.getShort(entry);
    }

    boolean isLong(int entry) {
        return length(entry) > LONGEST_INLINE;
    }

    byte[] shortRecord(int entry) {
        return Arrays.copyOfRange(content(), entry + HEADER, next(entry));
    }

    long number(int entry) {
        return bytes.getLong(entry + HEADER);
    }

    void setNumber(int entry, long number) {
        bytes.putLong(entry + HEADER, number);
    }

    int[] longEntries() {
        return IntStream.iterate(0, this::exists, this::next)
                .filter(this::isLong)
                .toArray();
    }

    void addShort(long key, byte[] record) {
        append(entrySize(record.length))
                .putShort((short) record.length)
                .putLong(key)
                .put(record);
    }

    void addLong(long key, int length, long number) {
        append(entrySize(length)).putShort((short) length).putLong(key).putLong(number);
    }

    void remove(int entry) {
        byte[] content = content();
        int next = next(entry);
        System.arraycopy(content, next, content, entry, content.length - next);
        Arrays.fill(content, content.length - (next - entry), content.length, (byte) 0);
    }

    /** A new bucket of the entries whose keys pass. */
    Bucket filter(LongPredicate wanted) {
        Bucket part = new Bucket(new byte[0]);
        for (int entry = 0; exists(entry); entry = next(entry)) {
            if (wanted.test(key(entry))) {
                int size = next(entry) - entry;
                part.append(size).put(content(), entry, size);
            }
        }
        return part;
    }

    /** The buffer, positioned after the last entry and with room for one more. */
    private ByteBuffer append(int size) {
        int end = 0;
        while (exists(end)) {
            end = next(end);
        }
        if (end + size > bytes.capacity()) {
            bytes = ByteBuffer.wrap(Arrays.copyOf(content(), (end + size + SIZE_STEP - 1) & -SIZE_STEP));
        }
        return bytes.position(end);
    }

    private boolean exists(int entry) {
        return entry + HEADER < bytes.capacity() && length(entry) != 0;
    }

    private long key(int entry) {
        return bytes.getLong(entry + Short.BYTES);
    }

    private int next(int entry) {
        return entry + entrySize(length(entry));
    }
}
