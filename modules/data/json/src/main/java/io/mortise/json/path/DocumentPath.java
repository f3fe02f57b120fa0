package io.mortise.json.path;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parsed path: a JSONPath, which starts with {@code $}, or a legacy path such as {@code .a.b}. It never changes. */
public final class DocumentPath {

    /** The legacy path {@code .}, which a command uses when it is given none. */
    public static final DocumentPath LEGACY_ROOT = new DocumentPath(List.of(), true);

    private final List<Selector> selectors;
    private final boolean legacy;

    DocumentPath(List<Selector> selectors, boolean legacy) {
        this.selectors = selectors;
        this.legacy = legacy;
    }

    /** Parses a path, or throws a {@link CommandException} that says where it is wrong. */
    public static DocumentPath parse(Bytes text) {
        return PathParser.parse(text);
    }

    /** Whether this is a legacy path. A command then replies with one result, and not with an array of them. */
    public boolean isLegacy() {
        return legacy;
    }

    /** Whether the path is {@code $} or {@code .}. */
    public boolean isRoot() {
        return selectors.isEmpty();
    }

    /** Whether the path consists of single names and indexes, so that it matches at most one value. */
    public boolean isDefinite() {
        return selectors.stream()
                .allMatch(selector -> selector instanceof Selector.Name || selector instanceof Selector.Index);
    }

    /** The name with which the path ends, or null if it ends otherwise. The path must not be the root. */
    public @Nullable Bytes lastName() {
        return selectors.get(selectors.size() - 1) instanceof Selector.Name last ? last.name() : null;
    }

    /** The path without its last step. The path must not be the root. */
    public DocumentPath parent() {
        return new DocumentPath(selectors.subList(0, selectors.size() - 1), legacy);
    }

    /** Returns the matches in the document. */
    public List<Node> select(Document document) {
        return select(document.root(), document.limits());
    }

    /** Returns the matches, where {@code $} stands for the given value. */
    public List<Node> select(Node root, Limits limits) {
        return new Evaluation(root, limits).select(selectors, root);
    }
}
