package io.mortise.engines.paged;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The decoded record of one key.
 *
 * <pre>
 * | flags: 5 bits, type: 3 bits | usage: 3 | expiry time: 8 | value's deadline: 8 | space: 8 | name | value |
 * name:  | length: 1 | bytes |   or, if it is long,   | blob |
 * </pre>
 *
 * <p>Each of the three numbers of eight bytes is there only if its flag is set. See {@link PagedValue} for the value.
 */
final class PagedKeyRecord {

    private static final ValueType[] TYPES = ValueType.values();
    private static final int TYPE_MASK = 7;
    private static final int MARKED = 1 << 3;
    private static final int LONG_NAME = 1 << 4;
    private static final int EXPIRES = 1 << 5;
    private static final int HAS_DEADLINE = 1 << 6;
    private static final int HAS_SPACE = 1 << 7;
    private static final int USAGE_BITS = 24;

    ValueType type;
    boolean marked;
    int usage;
    long expiresAt = Expiry.NEVER;
    long valueDeadline = Expiry.NEVER;
    long space = PageSpace.NONE;
    Bytes value;

    /** Where the name is, if it is too long for the record. */
    final @Nullable RecordReference nameBlob;

    private @Nullable Bytes name;

    /** The record of a new key, with an empty value. */
    PagedKeyRecord(Bytes name, ValueType type, PageManager pages) {
        this.type = type;
        this.value = ValueReader.empty(type);
        this.nameBlob = name.length() > pages.sizes.maxName() ? pages.writeBlob(name) : null;
        this.name = nameBlob == null ? name.copy() : null;
    }

    PagedKeyRecord(byte[] stored) {
        ByteBuffer source = ByteBuffer.wrap(stored);
        int head = source.getInt();
        int flags = head >>> USAGE_BITS;
        type = TYPES[flags & TYPE_MASK];
        marked = (flags & MARKED) != 0;
        usage = head & Entry.MAX_USAGE;
        expiresAt = (flags & EXPIRES) != 0 ? source.getLong() : Expiry.NEVER;
        valueDeadline = (flags & HAS_DEADLINE) != 0 ? source.getLong() : Expiry.NEVER;
        space = (flags & HAS_SPACE) != 0 ? source.getLong() : PageSpace.NONE;
        nameBlob = (flags & LONG_NAME) != 0 ? RecordReference.readBlob(source) : null;
        name = nameBlob == null ? BigEndian.take(source, Byte.toUnsignedInt(source.get())) : null;
        value = BigEndian.take(source, source.remaining());
    }

    static boolean isMarked(byte[] stored) {
        return (stored[0] & MARKED) != 0;
    }

    /** Whether the record holds the key's whole name and value, so that using the key reads no other record. */
    static boolean isSelfContained(byte[] stored) {
        return (stored[0] & (LONG_NAME | HAS_SPACE)) == 0;
    }

    static byte[] withMark(byte[] stored, boolean marked) {
        byte[] copy = stored.clone();
        copy[0] = (byte) (marked ? copy[0] | MARKED : copy[0] & ~MARKED);
        return copy;
    }

    Bytes name(PageManager pages) {
        if (name == null) {
            name = pages.readBlob(requireNonNull(nameBlob));
        }
        return name;
    }

    /** When the key or a part of its value expires, whichever is first. */
    long deadline() {
        return earlier(expiresAt, valueDeadline);
    }

    /** Read as unsigned, {@link Expiry#NEVER} is the latest of all times. */
    static long earlier(long first, long second) {
        return Long.compareUnsigned(first, second) <= 0 ? first : second;
    }

    /** Returns the bytes to store. If the value has been opened, this record is first updated from it. */
    byte[] encode(@Nullable PagedValue opened) {
        if (opened != null) {
            valueDeadline = opened.deadline();
            space = opened.space.number();
        }
        int numbers = (expiresAt != Expiry.NEVER ? EXPIRES : 0)
                | (valueDeadline != Expiry.NEVER ? HAS_DEADLINE : 0)
                | (space != PageSpace.NONE ? HAS_SPACE : 0);
        int flags = numbers | type.ordinal() | (marked ? MARKED : 0) | (nameBlob != null ? LONG_NAME : 0);
        int nameLength = nameBlob != null
                ? RecordReference.BLOB_BYTES
                : 1 + requireNonNull(name).length();
        int valueStart = Integer.BYTES + Integer.bitCount(numbers) * Long.BYTES + nameLength;
        ByteBuffer target = ByteBuffer.allocate(valueStart + (opened != null ? opened.storedLength() : value.length()));
        target.putInt(flags << USAGE_BITS | usage);
        putUnless(Expiry.NEVER, expiresAt, target);
        putUnless(Expiry.NEVER, valueDeadline, target);
        putUnless(PageSpace.NONE, space, target);
        if (nameBlob != null) {
            nameBlob.writeBlob(target);
        } else {
            BigEndian.put(target.put((byte) (nameLength - 1)), requireNonNull(name));
        }
        if (opened != null) {
            opened.write(target);
        } else {
            BigEndian.put(target, value);
        }
        value = Bytes.wrap(target.array(), valueStart, target.capacity() - valueStart);
        return target.array();
    }

    private static void putUnless(long absent, long number, ByteBuffer target) {
        if (number != absent) {
            target.putLong(number);
        }
    }
}
