package io.mortise.client;

import io.mortise.protocol.RespType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/**
 * A reply as it came over the wire: two replies are equal only if their bytes were. {@code toString()} gives one line
 * of ASCII:
 *
 * <pre>
 * +OK   -ERR why   :1   "bulk"   nil   nil-array   [:1, "a"]                    RESP2 and RESP3
 * null   ,1.5   #t   (123   ="txt:a"   !"ERR why"   {"a": :1}   ~["a"]   &gt;["a"]   RESP3 only
 * |{"ttl": :1} "a"                                                               RESP3 only: attributes
 * </pre>
 */
public sealed interface Reply {
    /** Returns whether this is an error reply. */
    default boolean isError() {
        return false;
    }

    /** Returns the content of a scalar, and fails on any other reply. */
    default ByteString bytes() {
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

    /** Returns the elements of an aggregate, and fails on any other reply. A map's keys and values alternate. */
    default List<Reply> elements() {
        throw new IllegalStateException("Expected an aggregate, but the reply is " + this);
    }

    /** Returns the content of every scalar in this reply, at any depth, in order. */
    default List<ByteString> leaves() {
        return List.of();
    }

    /** The three null replies. */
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
    record Scalar(Scalar.Kind kind, ByteString bytes) implements Reply {
        /** The type of a scalar. */
        public enum Kind {
            STATUS(RespType.STATUS),
            ERROR(RespType.ERROR),
            INTEGER(RespType.INTEGER),
            DOUBLE(RespType.DOUBLE),
            BOOLEAN(RespType.BOOLEAN),
            BIG_NUMBER(RespType.BIG_NUMBER),
            BULK(RespType.BULK),
            VERBATIM(RespType.VERBATIM),
            BULK_ERROR(RespType.BULK_ERROR);

            private final RespType type;

            Kind(RespType type) {
                this.type = type;
            }
        }

        @Override
        public boolean isError() {
            return kind == Scalar.Kind.ERROR || kind == Scalar.Kind.BULK_ERROR;
        }

        @Override
        public List<ByteString> leaves() {
            return List.of(bytes);
        }

        @Override
        public String toString() {
            if (kind == Scalar.Kind.BULK) {
                return bytes.toString();
            }
            return kind.type.marker() + (kind.type.isBulk() ? bytes.toString() : bytes.escaped());
        }
    }

    /** A reply with RESP3 attributes, a map of side information. Its other methods answer for the value. */
    record Attributed(Aggregate attributes, Reply value) implements Reply {
        @Override
        public boolean isError() {
            return value.isError();
        }

        @Override
        public ByteString bytes() {
            return value.bytes();
        }

        @Override
        public List<Reply> elements() {
            return value.elements();
        }

        @Override
        public List<ByteString> leaves() {
            return value.leaves();
        }

        @Override
        public String toString() {
            return "|" + attributes + " " + value;
        }
    }

    /** A reply that holds other replies. A map's keys and values alternate. */
    record Aggregate(Aggregate.Kind kind, List<Reply> elements) implements Reply {
        /** The type of an aggregate. */
        public enum Kind {
            ARRAY(RespType.ARRAY),
            MAP(RespType.MAP),
            SET(RespType.SET),
            PUSH(RespType.PUSH);

            private final RespType type;

            Kind(RespType type) {
                this.type = type;
            }
        }

        public Aggregate {
            elements = List.copyOf(elements);
        }

        @Override
        public List<ByteString> leaves() {
            List<ByteString> leaves = new ArrayList<>();
            for (Reply each : elements) {
                leaves.addAll(each.leaves());
            }
            return List.copyOf(leaves);
        }

        @Override
        public String toString() {
            if (kind == Aggregate.Kind.MAP) {
                StringJoiner pairs = new StringJoiner(", ", "{", "}");
                for (int key = 0; key + 1 < elements.size(); key += 2) {
                    pairs.add(elements.get(key) + ": " + elements.get(key + 1));
                }
                return pairs.toString();
            }
            return kind == Aggregate.Kind.ARRAY ? elements.toString() : kind.type.marker() + elements.toString();
        }
    }
}
