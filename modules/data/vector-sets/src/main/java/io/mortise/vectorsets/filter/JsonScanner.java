package io.mortise.vectorsets.filter;

import io.mortise.api.bytes.Bytes;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Finds one top-level field in a JSON object. Attributes are stored unchecked and a search tests thousands of them, so this
 * reads only as far as the field, and builds only its value.
 */
final class JsonScanner extends TextScanner {

    private static final int MAX_DEPTH = 100;

    JsonScanner(Bytes json) {
        super(json);
    }

    /** Returns null if there is no such field, if it holds an object, or if the text is damaged before its end. */
    @Nullable
    Object field(Bytes name) {
        if (!accept('{')) {
            return null;
        }
        do {
            Bytes found = peek() == '"' ? quoted() : null;
            if (found == null || !accept(':')) {
                return null;
            }
            if (found.equals(name)) {
                return value(0);
            }
        } while (skipField());
        return null;
    }

    private @Nullable Object value(int depth) {
        if (!accept('[')) {
            return peek() == '\'' ? null : scalar();
        }
        List<Object> elements = new ArrayList<>();
        while (!accept(']')) {
            Object element = depth < MAX_DEPTH && (elements.isEmpty() || accept(',')) ? value(depth + 1) : null;
            if (element == null) {
                return null;
            }
            elements.add(element);
        }
        return elements;
    }

    /** Skips a value and the comma after it, and returns whether there was such a comma. */
    private boolean skipField() {
        for (int depth = 0; depth >= 0 && at(position) != END; ) {
            int next = at(position);
            if (next == '"') {
                if (quoted() == null) {
                    return false;
                }
                continue;
            }
            position++;
            if (next == ',' && depth == 0) {
                return true;
            }
            depth += next == '[' || next == '{' ? 1 : next == ']' || next == '}' ? -1 : 0;
        }
        return false;
    }
}
