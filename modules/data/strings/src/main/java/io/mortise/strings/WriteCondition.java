package io.mortise.strings;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Options;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.StringValue;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The condition of a write: {@code NX} or {@code XX} on the key's existence, or a comparison of its value.
 */
final class WriteCondition {

    /** The comparisons as choices in a command's syntax. */
    static final String COMPARISON_SYNTAX =
            "IFEQ ifeq-value | IFNE ifne-value | IFDEQ ifdeq-digest | IFDNE ifdne-digest";

    private static final List<Comparison> COMPARISONS = List.of(Comparison.values());

    private boolean absent;
    private boolean present;
    private @Nullable Comparison comparison;

    /** The position of the argument to compare with. */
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

    /** Consumes the next option if it is a comparison, and does not conflict with an earlier one. */
    boolean acceptComparison(Options options) {
        if (absent || present) {
            return false;
        }
        for (Comparison candidate : COMPARISONS) {
            if ((comparison == null || comparison == candidate) && options.accept(candidate.name(), 1)) {
                comparison = candidate;
                comparand = options.next();
                return true;
            }
        }
        return false;
    }

    /**
     * Returns whether the key meets the condition. A missing key equals no string. Comparing another type is an error.
     */
    boolean holds(Call call, Key key) {
        if ((absent || present) && call.keyspace().exists(key) != present) {
            return false;
        }
        if (comparison == null) {
            return true;
        }
        Bytes given = call.bytes(comparand);
        return switch (comparison) {
            case IFEQ -> isStored(call.keyspace(), key, given);
            case IFNE -> !isStored(call.keyspace(), key, given);
            case IFDEQ -> StringDigest.isStored(call.keyspace(), key, given);
            case IFDNE -> !StringDigest.isStored(call.keyspace(), key, given);
        };
    }

    static boolean isComparison(Bytes token) {
        return COMPARISONS.stream().anyMatch(comparison -> token.is(comparison.name()));
    }

    /** Returns whether the key holds that string. The stored bytes are read only if the lengths are equal. */
    static boolean isStored(Keyspace keyspace, Key key, Bytes wanted) {
        StringValue string = keyspace.string(key);
        return string.size() == wanted.length() && keyspace.exists(key) && wanted.equals(string.bytes());
    }

    private enum Comparison {
        IFEQ,
        IFNE,
        IFDEQ,
        IFDNE
    }
}
