package io.mortise.api.keyspace;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedMapValue;
import java.util.List;
import java.util.function.Consumer;

/**
 * Reads and writes a {@link DataType} in the RDB format of the Redis module that has the same type. RDB files, {@code
 * DUMP} payloads and full syncs then work between Mortise and Redis, in both directions. A type that Redis does not have
 * needs no codec.
 *
 * <p>A codec is called on many threads, also while no command runs, so it must keep no state.
 */
public interface RdbCodec {

    /**
     * The name of the one type that is no module's in Redis, and has a codec all the same. Its fields are the number of
     * elements, the next insert index, and then each element's index and text. Its encoding version is 0.
     */
    String ARRAY = "array";

    /** The module's encoding version that {@link #write} produces, from 0 to 1023. */
    int encodingVersion();

    /** Whether {@link #read} understands that encoding version. A value in another one is kept as it came. */
    default boolean reads(int encodingVersion) {
        return encodingVersion == encodingVersion();
    }

    /** Writes a value, which it must not change. */
    void write(SortedMapValue value, Output output);

    /**
     * Reads all fields of the input into an empty map. The input may come from a client, so check each size before you
     * allocate anything for it.
     *
     * @throws IllegalArgumentException if the input is damaged. The message says how.
     */
    void read(Input input, SortedMapValue value);

    /**
     * Gives {@code DEBUG DIGEST} the value's content as groups of strings, and returns true. The order within a group
     * counts, and the order of the groups does not. Override this if equal content can be written in different ways. By
     * default it returns false, and the digest covers what {@link #write} writes.
     */
    default boolean digest(SortedMapValue value, Consumer<List<Bytes>> groups) {
        return false;
    }

    /** The fields of a module value, in order. Asking for the wrong kind of field throws {@link IllegalArgumentException}. */
    interface Input {

        /** The encoding version with which the value was written. */
        int encodingVersion();

        /** Whether a field is left. */
        boolean hasNext();

        /** Reads an integer, signed or unsigned. */
        long integer();

        /** Reads a float. */
        float float32();

        /** Reads a double. */
        double float64();

        /** Reads a string. It stays valid, but may share a large array. */
        Bytes string();

        /** Passes all remaining fields to the output. */
        void copyTo(Output output);
    }

    /** Takes the fields of a module value, in order. */
    interface Output {

        /** Writes an integer, signed or unsigned. */
        void integer(long number);

        /** Writes a float. */
        void float32(float number);

        /** Writes a double. */
        void float64(double number);

        /** Writes a string. */
        void string(Bytes string);

        /** Writes the value of an existing field as a string. For an RDB file, a long value is read in parts. */
        default void string(SortedMapValue map, Bytes field) {
            string(requireNonNull(map.get(field)));
        }
    }
}
