package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;
import java.util.List;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A map from fields to values, ordered by the fields' bytes. It is the content of a plug-in's own
 * {@linkplain io.mortise.api.keyspace.DataType data type}.
 *
 * <p>Finding a field by its bytes or by its rank takes logarithmic time. A value may be long, such as the bits of a
 * Bloom filter: {@link #read} and {@link #write} cost in proportion to the part that they touch. Keep fields short.
 */
public interface SortedMapValue extends Value {

    /** What {@link #length} returns for a field that does not exist. */
    int ABSENT = -1;

    /** Returns a new, empty map that belongs to no key. Use it for scratch work and in unit tests. */
    static SortedMapValue inMemory() {
        return new InMemoryMap();
    }

    /** The field's whole value, or null if there is no such field. */
    @Nullable
    Bytes get(Bytes field);

    /** The length of the field's value, or {@link #ABSENT}. */
    int length(Bytes field);

    /** Returns {@code length} bytes of an existing field's value, from the offset. The range must lie within the value. */
    Bytes read(Bytes field, int offset, int length);

    /** A hint that these fields will be used next. An engine may then wait for their cache misses together. */
    default void prefetch(List<Bytes> fields) {}

    /** Sets a field, and returns whether it is new. */
    boolean put(Bytes field, Bytes value);

    /**
     * Overwrites a part of the field's value. A missing field is created, and a value that is too short is first extended
     * with zero bytes. So {@code write(field, 1000, Bytes.EMPTY)} gives a new field 1,000 zero bytes.
     */
    void write(Bytes field, int offset, Bytes bytes);

    /**
     * Whether all these bits of an existing field's value are 1. Bit {@code n} is in byte {@code n / 8}, where it has the
     * mask {@code 1 << (n % 8)}. The bits must lie within the value.
     */
    default boolean hasBits(Bytes field, long[] bits) {
        for (long bit : bits) {
            if ((read(field, Math.toIntExact(bit >>> 3), 1).at(0) & (1 << (bit & 7))) == 0) {
                return false;
            }
        }
        return true;
    }

    /** Sets bits of an existing field's value to 1. They are numbered as for {@link #hasBits}, and must lie within the value. */
    default void setBits(Bytes field, long[] bits) {
        for (long bit : bits) {
            int offset = Math.toIntExact(bit >>> 3);
            byte old = read(field, offset, 1).at(0);
            byte changed = (byte) (old | (1 << (bit & 7)));
            if (changed != old) {
                write(field, offset, Bytes.wrap(new byte[] {changed}));
            }
        }
    }

    /** Removes a field, and returns whether it was there. */
    boolean remove(Bytes field);

    /** Removes {@code count} fields, starting at the rank and going up. */
    void removeRange(long rank, long count);

    /** How many fields sort before the given bytes. If that field exists, this is its rank. */
    long countBelow(Bytes field);

    /** The field with that rank. */
    Bytes field(long rank);

    /**
     * Visits fields with their values, starting at the rank and going up, or down if {@code descending}, until the
     * visitor returns false. A rank outside the map visits nothing.
     */
    void visit(long rank, boolean descending, BiPredicate<Bytes, Bytes> visitor);

    /** Visits the fields that are not below {@code from}, in order, until the visitor returns false. */
    default void visitFrom(Bytes from, BiPredicate<Bytes, Bytes> visitor) {
        visit(countBelow(from), false, visitor);
    }
}
