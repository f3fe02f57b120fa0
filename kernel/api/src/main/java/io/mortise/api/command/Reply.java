package io.mortise.api.command;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Writes a reply. The methods are named after the RESP3 types. A RESP2 client gets the nearest RESP2 type, as in Redis.
 *
 * <p>To write an array, set or map, write its header and then exactly as many elements as the header announces.
 */
public interface Reply {

    /** Returns the client's protocol, for the few replies whose structure depends on it. */
    Protocol protocol();

    /** The status {@code OK}. */
    default void ok() {
        status("OK");
    }

    /** A simple string. Line breaks become spaces. */
    void status(String text);

    /**
     * An error inside an array or map. To fail the whole command, throw {@link CommandException} instead. Line breaks
     * become spaces.
     */
    void error(Bytes message);

    /** Like {@link #error(Bytes)}, in UTF-8. */
    default void error(String message) {
        error(Bytes.of(message));
    }

    /** An integer. */
    void integer(long value);

    /** The integer 1 or 0, in both protocols. */
    default void oneOrZero(boolean value) {
        integer(value ? 1 : 0);
    }

    /** A bulk string. */
    void bulk(Bytes value);

    /** A bulk string, in UTF-8. */
    default void bulk(String text) {
        bulk(Bytes.of(text));
    }

    /** A bulk string, or {@link #nil()} for null. */
    default void bulkOrNil(@Nullable Bytes value) {
        if (value == null) {
            nil();
        } else {
            bulk(value);
        }
    }

    /** A double; in RESP2, a bulk string. */
    default void decimal(double value) {
        decimal(Doubles.format(value));
    }

    /** A double that is already formatted as text. */
    void decimal(Bytes text);

    /** Plain text for people; in RESP2, a bulk string. */
    default void verbatim(Bytes text) {
        verbatim(Bytes.of("txt"), text);
    }

    /** Text with a three-byte format name, such as {@code txt}; in RESP2, a bulk string. */
    void verbatim(Bytes format, Bytes text);

    /** A boolean; in RESP2, the integer 1 or 0. */
    void bool(boolean value);

    /** An integer of any size, given as decimal digits; in RESP2, a bulk string. */
    void bigNumber(Bytes digits);

    /** Null; in RESP2, the null bulk string. */
    void nil();

    /** Null; in RESP2, the null array. */
    void nilArray();

    /** The header of an array. */
    void array(long elements);

    /** The header of a set; in RESP2, of an array. */
    void set(long elements);

    /** The header of a map, whose keys and values follow in turn; in RESP2, of an array with twice as many elements. */
    void map(long pairs);

    /** The header of a push message; in RESP2, of an array. */
    void push(long elements);

    /**
     * Starts an array or map whose size is not known yet. Write the elements, and then pass the returned handle to
     * {@link #endArray} or {@link #endMap}. End nested ones first.
     */
    int begin();

    /** Ends an array that {@link #begin()} started. */
    void endArray(int begun, long elements);

    /** Ends a map that {@link #begin()} started. */
    void endMap(int begun, long pairs);

    /** An array of bulk strings. */
    default void bulks(Collection<Bytes> values) {
        array(values.size());
        values.forEach(this::bulk);
    }
}
