package io.mortise.strings;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Options;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.StringValue;

/** What must hold for a write to go ahead: that the key is absent or present, or that its string is or is not a given one. */
final class Condition {

    private boolean absent;
    private boolean present;
    private boolean equal;

    /** Where the request has the string to compare with, or 0. */
    private int comparand;

    /** Reads {@code NX} or {@code XX}, if that is the next option and agrees with those before it. */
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

    /** Reads {@code IFEQ} or {@code IFNE}, if that is the next option and agrees with those before it. */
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

    /** Whether the key meets the condition. A missing key equals nothing; another type cannot be compared. */
    boolean holds(Call call, Key key) {
        if ((absent || present) && call.keyspace().exists(key) != present) {
            return false;
        }
        return comparand == 0 || isStored(call.keyspace(), key, call.bytes(comparand)) == equal;
    }

    /** Whether the key holds that string. One of another length is not read. */
    static boolean isStored(Keyspace keyspace, Key key, Bytes wanted) {
        StringValue string = keyspace.string(key);
        return string.size() == wanted.length() && keyspace.exists(key) && wanted.equals(string.bytes());
    }
}
