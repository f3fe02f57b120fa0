package io.mortise.api.command;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import java.util.Collection;
import org.jspecify.annotations.Nullable;

/**
 * Writes a reply in RESP3's terms; for a RESP2 client each form falls back as it does in Redis. An aggregate's header
 * is followed by its elements.
 */
public interface Reply {

    /** The client's protocol, for the few replies whose shape differs. */
    Protocol protocol();

    /** The status {@code OK}. */
    default void ok() {
        status("OK");
    }

    /** A simple string. Line breaks become spaces. */
    void status(String text);

    /** An error as an element of an aggregate; otherwise throw {@link CommandException}. Line breaks become spaces. */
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

    /** A double that is already written out. */
    void decimal(Bytes text);

    /** Plain text for people; in RESP2, a bulk string. */
    default void verbatim(Bytes text) {
        verbatim(Bytes.of("txt"), text);
    }

    /** Text in a format whose name has three bytes; in RESP2, a bulk string. */
    void verbatim(Bytes format, Bytes text);

    /** A boolean; in RESP2, the integer 1 or 0. */
    void bool(boolean value);

    /** An integer of any size, written out on one line; in RESP2, a bulk string. */
    void bigNumber(Bytes digits);

    /** Null; in RESP2, the null bulk string. */
    void nil();

    /** Null; in RESP2, the null array. */
    void nilArray();

    /** The header of an array. */
    void array(long elements);

    /** In RESP2, an array. */
    void set(long elements);

    /** In RESP2, an array of twice as many elements. */
    void map(long pairs);

    /** In RESP2, an array. */
    void push(long elements);

    /** Leaves room for the header of an aggregate whose size is not known yet. Inner ones must be ended first. */
    int begin();

    /** Ends what {@link #begin()} began as an array. */
    void endArray(int begun, long elements);

    /** Ends what {@link #begin()} began as a map. */
    void endMap(int begun, long pairs);

    /** An array of bulk strings. */
    default void bulks(Collection<Bytes> values) {
        array(values.size());
        values.forEach(this::bulk);
    }
}
