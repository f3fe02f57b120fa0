package io.mortise.api.engine;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.util.List;

/**
 * A handle on one stored key. It is valid until the kernel unlocks the key's partition.
 *
 * <p>A change through a handle, or through its value, may invalidate other handles on the same key and views of that
 * key's bytes. The kernel therefore writes through only one handle for each key. A change must never invalidate the
 * handles or views of other keys, because the bytes being written may be such a view.
 */
public interface Entry {

    /** The largest {@link #usage()}. */
    int MAX_USAGE = (1 << 24) - 1;

    /** The key's name. */
    Bytes name();

    /** Returns the type of the value. */
    ValueType type();

    /**
     * Returns the value, which implements the type's {@link ValueType#valueInterface}. The engine must allow it to be
     * empty.
     */
    Value value();

    /** Returns all bytes of a value that is a string. */
    default Bytes string() {
        return ((StringValue) value()).bytes();
    }

    /** Returns Redis's name for the encoding that is closest to the stored one, such as {@code listpack}. */
    String encoding();

    /**
     * Replaces a value of any type with a string, and sets the expiry time or {@link Expiry#NEVER}. Keeps the mark and
     * the usage.
     */
    void setString(Bytes value, long expiresAt);

    /** The expiry time, or {@link Expiry#NEVER}. */
    long expiresAt();

    /** The earliest expiry time of the key and, for a hash, of its fields; or {@link Expiry#NEVER}. */
    default long deadline() {
        long key = expiresAt();
        if (type() != ValueType.HASH) {
            return key;
        }
        HashValue hash = (HashValue) value();
        Bytes first = hash.firstToExpire();
        long field = first == null ? Expiry.NEVER : hash.expiresAt(first);
        return Long.compareUnsigned(key, field) < 0 ? key : field;
    }

    /** Sets the expiry time, or removes it with {@link Expiry#NEVER}. */
    void setExpiresAt(long expiresAt);

    /** Returns the kernel's LRU or LFU data for this key. The engine stores the number, but need not persist it. */
    int usage();

    /** Sets the usage. The kernel also calls this for reads, so it must not invalidate any handle or view. */
    void setUsage(int usage);

    /** Estimates the key's share of {@link Store#bytesUsed()}. The default guesses from the number of elements. */
    default long bytesUsed() {
        return 32L + name().length() + value().size() * (type() == ValueType.STRING ? 1 : 32);
    }

    /** Returns the key's mark: one bit that the kernel sets when a running snapshot has already handled the key. */
    boolean isMarked();

    /** Sets the mark. This must not invalidate any handle or view. */
    void setMarked(boolean marked);

    /**
     * Stores the changes that the engine has buffered in this handle, if it buffers any.
     *
     * <p>The kernel calls this after creating or changing a key. It does so before it finds, scans, freezes or adopts
     * that key, and before it counts or unlocks the partition. It does not call this after a deletion, or after setting
     * only the usage or the mark.
     *
     * <p>The handle, its value and views of its bytes must stay valid. They may be changed and committed again.
     */
    default void commit() {}

    /**
     * Returns a snapshot of the value. One other thread reads the snapshot without the lock, while the key may be
     * changed or deleted. To avoid long pauses, an engine should share a large value and copy each page only when it is
     * written.
     */
    FrozenValue freeze();

    /** A hint that these fields or members will be looked up soon. The engine may load them into the CPU's cache. */
    default void prefetch(List<Bytes> elements) {}

    /**
     * Deletes the key, and invalidates the handle. This must be quick even for a large value; see
     * {@link Partition#tidy}.
     */
    void delete();
}
