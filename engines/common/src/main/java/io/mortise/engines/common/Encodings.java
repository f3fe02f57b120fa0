package io.mortise.engines.common;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Numbers;

/** The names that {@code OBJECT ENCODING} replies with. */
public final class Encodings {

    public static final String RAW = "raw";
    public static final String LISTPACK = "listpack";

    /** A compact hash in which a field has, or once had, an expiry time. */
    public static final String LISTPACK_EX = "listpackex";

    public static final String INTSET = "intset";
    public static final String QUICKLIST = "quicklist";
    public static final String HASHTABLE = "hashtable";
    public static final String SKIPLIST = "skiplist";
    public static final String STREAM = "stream";

    private static final int MAX_EMBSTR_LENGTH = 44;

    private Encodings() {}

    /** The encoding of a string that was set whole. A string that was changed in part is always {@link #RAW}. */
    public static String ofString(Bytes string) {
        if (string.length() > MAX_EMBSTR_LENGTH) {
            return RAW;
        }
        return Numbers.isInteger(string) ? "int" : "embstr";
    }
}
