package io.mortise.api.engine;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.util.List;

/**
 * A handle on one stored key, good until the partition is unlocked.
 *
 * <p>A change through a handle, or through its value, may spoil other handles on the same key and views of its bytes;
 * the kernel writes through only one. It never spoils those of other keys, whose views may be the very bytes given.
 */
public interface Entry {

    /** The largest {@link #usage()}. */
    int MAX_USAGE = (1 << 24) - 1;

    /** The key's name. */
    Bytes name();

    /** The type of its value. */
    ValueType type();

    /** The value, as the interface that belongs to the type. It may be left empty. */
    Value value();

    /** Redis's name for the form that matches the stored one, such as {@code listpack}. */
    String encoding();

    /** Replaces a value of any type with a string and a time or {@link Expiry#NEVER}. Mark and usage stay. */
    void setString(Bytes value, long expiresAt);

    /** The expiry time, or {@link Expiry#NEVER}. */
    long expiresAt();

    /** Sets the expiry time, or removes it with {@link Expiry#NEVER}. */
    void setExpiresAt(long expiresAt);

    /** A number that the kernel keeps on how recently or how often the key is used. An engine need not persist it. */
    int usage();

    /** Sets the usage. Reads do this too, so it spoils no handle and no view. */
    void setUsage(int usage);

    /** About the key's share of {@link Store#bytesUsed()}. The default is a guess from the number of elements. */
    default long bytesUsed() {
        return 32L + name().length() + value().size() * (type() == ValueType.STRING ? 1 : 32);
    }

    /** One bit by which a running snapshot knows that it has dealt with the key. */
    boolean isMarked();

    /** Sets the mark. It spoils no handle and no view. */
    void setMarked(boolean marked);

    /**
     * The kernel has finished changing the key through this handle or its value, so an engine that gathers changes in
     * the handle stores them now. That happens after creating or changing a key, and before the key is found again,
     * walked, frozen or adopted, or its partition is counted or unlocked. The handle, its value and views of its bytes
     * stay good, and may be changed and committed again. Setting the usage or the mark, and deleting, need no commit.
     */
    default void commit() {}

    /**
     * The value as it is now, for one other thread to read without the lock while the key changes or goes. A large
     * value is shared, and copied a page at a time as it is written, so neither side stalls.
     */
    FrozenValue freeze();

    /** A hint that these fields or members are about to be looked up, so that their cache misses can overlap. */
    default void prefetch(List<Bytes> elements) {}

    /** Deletes the key, without a pause that grows with the value. The handle is then dead. */
    void delete();
}
