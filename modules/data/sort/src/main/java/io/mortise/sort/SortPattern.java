package io.mortise.sort;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.ValueType;
import org.jspecify.annotations.Nullable;

/** A {@code BY} or {@code GET} pattern, which maps an element to a value. */
@FunctionalInterface
interface SortPattern {
    /** The element itself. */
    SortPattern ELEMENT = (call, element) -> element;

    /** The value, or null if its key or field is absent or the key holds another type. */
    @Nullable
    Bytes find(Call call, Bytes element);

    static boolean namesKeys(Bytes pattern) {
        return pattern.indexOf('*', 0) >= 0;
    }

    /** Reads {@code #}, {@code prefix*suffix} or {@code prefix*suffix->field}. Any other pattern finds nothing. */
    static SortPattern of(Bytes pattern) {
        int star = pattern.indexOf('*', 0);
        if (star < 0) {
            return pattern.is("#") ? ELEMENT : (call, element) -> null;
        }
        int arrow = arrow(pattern, star);
        Bytes prefix = pattern.slice(0, star);
        Bytes suffix = pattern.slice(star + 1, arrow);
        if (arrow == pattern.length()) {
            return (call, element) -> call.keyspace().getIfString(key(call, prefix, element, suffix));
        }
        Bytes field = pattern.slice(arrow + 2, pattern.length());
        return (call, element) -> {
            Key key = key(call, prefix, element, suffix);
            return call.keyspace().type(key) == ValueType.HASH
                    ? call.keyspace().hash(key).get(field)
                    : null;
        };
    }

    /**
     * Returns the index of the first {@code ->} after the star, if a field follows it. Otherwise returns the pattern's
     * length.
     */
    private static int arrow(Bytes pattern, int star) {
        for (int index = star + 1; index + 2 < pattern.length(); index++) {
            if (pattern.at(index) == '-' && pattern.at(index + 1) == '>') {
                return index;
            }
        }
        return pattern.length();
    }

    private static Key key(Call call, Bytes prefix, Bytes element, Bytes suffix) {
        byte[] name = new byte[prefix.length() + element.length() + suffix.length()];
        prefix.copyTo(name, 0);
        element.copyTo(name, prefix.length());
        suffix.copyTo(name, name.length - suffix.length());
        return call.key(Bytes.wrap(name));
    }
}
