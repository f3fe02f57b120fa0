package io.mortise.probabilistic;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.RdbCodec;

/** The checks on data that comes from a file or from a client. Each throws what a codec must throw. */
final class Damage {

    private Damage() {}

    static void unless(boolean sound, String what) {
        if (!sound) {
            throw new IllegalArgumentException("its " + what + " is impossible");
        }
    }

    /** Returns the number, if it is within the inclusive bounds. */
    static int unlessWithin(long number, int least, int most, String what) {
        unless(number >= least && number <= most, what);
        return (int) number;
    }

    /** Reads a string that must have the given length. */
    static Bytes readArray(RdbCodec.Input input, double length) {
        Bytes array = input.string();
        unless(array.length() == length, "array's length");
        return array;
    }
}
