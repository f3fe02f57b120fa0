package io.mortise.json.reader;

import io.mortise.api.bytes.Bytes;
import io.mortise.json.path.DocumentPath;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import java.util.ArrayList;
import java.util.List;

/**
 * A parsed JSONPath, such as {@code $.tags[*]}, or a legacy path, such as {@code .name}. It can be kept, and used on many
 * threads at once.
 */
public final class JsonPath {

    private final Bytes text;
    private final DocumentPath path;

    private JsonPath(Bytes text) {
        this.text = text;
        this.path = DocumentPath.parse(text);
    }

    /**
     * Parses a path. The text is copied.
     *
     * @throws CommandException if the text is no path. The message says where it is wrong.
     */
    public static JsonPath parse(Bytes text) {
        return new JsonPath(text.copy());
    }

    /** Whether the path consists of single names and indexes, so that it matches at most one value. */
    public boolean isDefinite() {
        return path.isDefinite();
    }

    /**
     * Returns all matches, in the order of {@code JSON.GET}. In the path, {@code $} stands for the given value.
     *
     * @throws CommandException if the path passes the limit on its steps or on a regular expression. A definite path never
     *     does.
     */
    public List<JsonValue> select(JsonValue root) {
        List<Node> nodes = path.select(root.node(), Limits.NONE);
        List<JsonValue> matches = new ArrayList<>(nodes.size());
        nodes.forEach(node -> matches.add(new JsonValue(node)));
        return matches;
    }

    /** The path as it was given. */
    @Override
    public String toString() {
        return text.toString();
    }
}
