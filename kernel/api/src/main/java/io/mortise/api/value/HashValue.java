package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A hash. Each field may have an expiry time. A small hash keeps its fields in insertion order.
 *
 * <p>An engine only stores the expiry times. The kernel removes expired fields before a handler sees the hash.
 */
public interface HashValue extends Value {

    /** The field's value, or null if there is no such field. */
    @Nullable
    Bytes get(Bytes field);

    /**
     * Sets a field, and returns whether it is new.
     *
     * @param expiresAt a time, {@link Expiry#NEVER} or {@link Expiry#KEEP}
     */
    boolean put(Bytes field, Bytes value, long expiresAt);

    /** Removes a field, and returns whether it was there. */
    boolean remove(Bytes field);

    /** The field's expiry time, {@link Expiry#NEVER} or {@link Expiry#ABSENT}. */
    long expiresAt(Bytes field);

    /** Sets an existing field's expiry time, or removes it with {@link Expiry#NEVER}. */
    void expireAt(Bytes field, long expiresAt);

    /** Returns the field that expires first, or null if no field expires. The null case must be cheap. */
    @Nullable
    Bytes firstToExpire();

    /** Visits every field with its value. */
    void forEach(BiConsumer<Bytes, Bytes> visitor);

    /** Visits some fields with their values; see {@link SetValue#scan}. */
    long scan(long cursor, int count, BiConsumer<Bytes, Bytes> visitor);

    /** Returns a random field, with nearly uniform probability. The hash must not be empty. */
    Bytes randomField(RandomGenerator random);
}
