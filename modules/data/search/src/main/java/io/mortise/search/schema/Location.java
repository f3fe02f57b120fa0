package io.mortise.search.schema;

import io.mortise.api.bytes.Bytes;
import io.mortise.json.reader.JsonPath;
import io.mortise.search.text.Text;
import org.jspecify.annotations.Nullable;

/**
 * Where a value is in a key: a hash's field, or a JSONPath.
 *
 * @param path is null for a hash
 */
public record Location(String text, Bytes bytes, @Nullable JsonPath path) {

    /** @throws CommandException if the text is no JSONPath, and has to be one */
    public static Location of(String text, boolean onJson) {
        Bytes bytes = Text.encode(text);
        return new Location(text, bytes, onJson ? JsonPath.parse(bytes) : null);
    }
}
