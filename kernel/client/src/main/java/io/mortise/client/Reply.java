package io.mortise.client;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/**
 * A reply as it came over the wire: two replies are equal only if their bytes were. {@code toString()} gives one line
 * of ASCII:
 *
 * <pre>
 * +OK   -ERR why   :1   "bulk"   nil   nil-array   [:1, "a"]                    RESP2 and RESP3
 * null   ,1.5   #t   (123   ="txt:a"   !"ERR why"   {"a": :1}   ~["a"]   &gt;["a"]   RESP3 only
 * </pre>
 */
public sealed interface Reply {
    /** Returns whether this is an error reply. */
    default boolean isError() {
        return false;
    }

    /** Returns the content of a scalar, and fails on any other reply. */
    default Bytes bytes() {
        throw new IllegalStateException("Expected a scalar, but the reply is " + this);
    }

    /** Returns the content of a scalar as text, and fails on any other reply. */
    default String text() {
        return bytes().text();
    }

    /** Returns the content of a scalar as an integer, and fails if it is none. */
    default long integer() {
        return Long.parseLong(text());
    }

    /** Returns the elements of an aggregate, a map's keys and values in turn, and fails on any other reply. */
    default List<Reply> elements() {
        throw new IllegalStateException("Expected an aggregate, but the reply is " + this);
    }

    /** Returns the content of every scalar in this reply, at any depth, in order. */
    default List<Bytes> leaves() {
        return List.of();
    }

    /** The three ways to say that there is nothing. */
    enum Absent implements Reply {
        /** RESP2's null bulk string. */
        NIL,
        /** RESP2's null array. */
        NIL_ARRAY,
        /** RESP3's null. */
        NULL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    /** A single value. Numbers keep their text, since {@code 1e+30} and {@code 1.0E30} are different replies. */
    record Scalar(Scalar.Kind kind, Bytes bytes) implements Reply {
        /** The type of a scalar. */
        public enum Kind {
            STATUS('+'),
            ERROR('-'),
            INTEGER(':'),
            DOUBLE(','),
            BOOLEAN('#'),
            BIG_NUMBER('('),
            BULK('$'),
            VERBATIM('='),
            BULK_ERROR('!');

            final char marker;

            Kind(char marker) {
                this.marker = marker;
            }

            boolean hasLength() {
                return this == BULK || this == VERBATIM || this == BULK_ERROR;
            }
        }

        @Override
        public boolean isError() {
            return kind == Scalar.Kind.ERROR || kind == Scalar.Kind.BULK_ERROR;
        }

        @Override
        public List<Bytes> leaves() {
            return List.of(bytes);
        }

        @Override
        public String toString() {
            if (kind == Scalar.Kind.BULK) {
                return bytes.toString();
            }
            return kind.marker + (kind.hasLength() ? bytes.toString() : bytes.escaped());
        }
    }

    /** Replies within a reply. A map holds its keys and values in turn. */
    record Aggregate(Aggregate.Kind kind, List<Reply> elements) implements Reply {
        /** The type of an aggregate. */
        public enum Kind {
            ARRAY('*'),
            MAP('%'),
            SET('~'),
            PUSH('>');

            final char marker;

            Kind(char marker) {
                this.marker = marker;
            }
        }

        public Aggregate {
            elements = List.copyOf(elements);
        }

        @Override
        public List<Bytes> leaves() {
            return elements.stream().flatMap(each -> each.leaves().stream()).toList();
        }

        @Override
        public String toString() {
            if (kind == Aggregate.Kind.MAP) {
                return IntStream.range(0, elements.size() / 2)
                        .mapToObj(pair -> elements.get(2 * pair) + ": " + elements.get(2 * pair + 1))
                        .collect(joining(", ", "{", "}"));
            }
            return kind == Aggregate.Kind.ARRAY ? elements.toString() : kind.marker + elements.toString();
        }
    }
}
