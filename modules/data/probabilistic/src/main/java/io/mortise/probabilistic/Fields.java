package io.mortise.probabilistic;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedMapValue;
import java.util.stream.IntStream;

/** The fields of a key's map. Every type has a header, and then arrays that are numbered from 0. */
final class Fields {

    static final Bytes HEADER = Bytes.EMPTY;

    /** The engines serve an aligned range of this size without a copy. Walk a long array in such blocks. */
    static final int BLOCK_BYTES = 4096;

    private static final Bytes[] FIRST_ARRAYS =
            IntStream.range(0, 64).mapToObj(LittleEndian::ofInt).toArray(Bytes[]::new);

    private Fields() {}

    static Bytes array(int number) {
        return number < FIRST_ARRAYS.length ? FIRST_ARRAYS[number] : LittleEndian.ofInt(number);
    }

    /** Returns a view, which is valid until the map changes. */
    static Bytes header(SortedMapValue map) {
        return requireNonNull(map.get(HEADER));
    }

    /** Creates an array of zero bytes. */
    static void allocate(SortedMapValue map, int number, long length) {
        map.write(array(number), Math.toIntExact(length), Bytes.EMPTY);
    }
}
