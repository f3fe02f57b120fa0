package io.mortise.strings;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Options;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.StringValue;

/**
 * The condition of a write: {@code NX} or {@code XX} on the key's existence, or {@code IFEQ} or {@code IFNE} on its
 * value.
 */
final class WriteCondition {

    private boolean absent;
    private boolean present;
    private boolean equal;

    /** The position of the argument to compare with, or 0 if there is none. */
    private int comparand;

    /** Consumes the next option if it is {@code NX} or {@code XX}, and does not conflict with an earlier one. */
    boolean acceptPresence(Options options) {
        if (!present && options.accept("NX")) {
            absent = true;
        } else if (!absent && options.accept("XX")) {
            present = true;
        } else {
            return false;
        }
        return true;
    }

    /** Consumes the next option if it is {@code IFEQ} or {@code IFNE}, and does not conflict with an earlier one. */
    boolean acceptComparison(Options options) {
        if (absent || present) {
            return false;
        }
        if ((comparand == 0 || equal) && options.accept("IFEQ", 1)) {
            equal = true;
        } else if (equal || !options.accept("IFNE", 1)) {
            return false;
        }
        comparand = options.next();
        return true;
    }

    /**
     * Returns whether the key meets the condition. A missing key equals no string. Comparing another type is an error.
     */
    boolean holds(Call call, Key key) {
        if ((absent || present) && call.keyspace().exists(key) != present) {
            return false;
        }
        return comparand == 0 || isStored(call.keyspace(), key, call.bytes(comparand)) == equal;
    }

    /** Returns whether the key holds that string. The stored bytes are read only if the lengths are equal. */
    static boolean isStored(Keyspace keyspace, Key key, Bytes wanted) {
        StringValue string = keyspace.string(key);
        return string.size() == wanted.length() && keyspace.exists(key) && wanted.equals(string.bytes());
    }
}
