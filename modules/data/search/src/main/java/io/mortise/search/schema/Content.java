package io.mortise.search.schema;

import io.mortise.api.bytes.Bytes;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** The value of a locked key, which is a hash or a JSON document. It is valid only while the key is locked. */
public interface Content {

    /**
     * The values to index for a field that is not a vector, as strings and doubles. Returns null if the field is missing.
     *
     * @throws CommandException if a value has a type that the field cannot index
     */
    @Nullable
    List<Object> scalars(Field field);

    /** Like {@link #scalars}, for a vector field. The vectors are encoded. */
    @Nullable
    List<Bytes> vectors(Field field);

    /**
     * The value to show to a client, or null if there is none.
     *
     * @param allMatches whether to give a JSON array of all that a JSONPath matches, in place of the first match
     */
    @Nullable
    String text(Location location, boolean allMatches);

    /** Visits a hash's fields, or the whole JSON document as the field {@code $}. */
    void forEach(boolean allMatches, BiConsumer<String, String> visitor);

    /** When the field expires, or {@link Long#MAX_VALUE}. */
    default long expiresAt(Field field) {
        return Long.MAX_VALUE;
    }

    /** When the last of the fields expires, and with it the key, or {@link Long#MAX_VALUE}. */
    default long lastFieldExpiresAt() {
        return Long.MAX_VALUE;
    }
}
