package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * Fields with values, each of which may expire. A small hash keeps its fields in the order in which they were added.
 *
 * <p>An engine only stores the times. The kernel removes expired fields before a handler sees the hash.
 */
public interface HashValue extends Value {

    /** The field's value, or null if there is no such field. */
    @Nullable
    Bytes get(Bytes field);

    /**
     * Sets a field, and tells whether it is new.
     *
     * @param expiresAt a time, {@link Expiry#NEVER} or {@link Expiry#KEEP}
     */
    boolean put(Bytes field, Bytes value, long expiresAt);

    /** Removes a field, and tells whether it was there. */
    boolean remove(Bytes field);

    /** The field's expiry time, {@link Expiry#NEVER} or {@link Expiry#ABSENT}. */
    long expiresAt(Bytes field);

    /** Gives a field that exists a time, or {@link Expiry#NEVER}. */
    void expireAt(Bytes field, long expiresAt);

    /** The field that expires first, or null if none expires. For a hash without expiry times it costs nothing. */
    @Nullable
    Bytes firstToExpire();

    /** Visits every field with its value. */
    void forEach(BiConsumer<Bytes, Bytes> visitor);

    /** Visits some fields with their values; see {@link SetValue#scan}. */
    long scan(long cursor, int count, BiConsumer<Bytes, Bytes> visitor);

    /** A field of a hash that is not empty, each about as likely as any other. */
    Bytes randomField(RandomGenerator random);
}
