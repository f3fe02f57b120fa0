package io.mortise.json;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.json.path.DocumentPath;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Kind;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The places at which {@code JSON.SET}, {@code JSON.MSET} or {@code JSON.MERGE} puts a value. They are the path's matches. If
 * there is none, the place is a new member, provided that the path names it and its object exists.
 *
 * @param targets the values to replace, or the object that gets the new member
 * @param newName the new member's name, or null
 */
record Assignment(List<Node> targets, @Nullable Bytes newName) {

    private static final Assignment NONE = new Assignment(List.of(), null);

    /** The places for a path that is not the root, and has those matches. */
    static Assignment of(Document document, DocumentPath path, List<Node> matches) {
        return matches.isEmpty() ? ofNewMember(document, path) : new Assignment(matches, null);
    }

    /** The place for a path that is not the root, if it has no match yet. */
    static Assignment ofNewMember(Document document, DocumentPath path) {
        if (!path.isDefinite()) {
            throw new CommandException("ERR wrong static path");
        }
        Bytes name = path.lastName();
        if (name != null) {
            return new Assignment(path.parent().select(document), name);
        }
        if (path.select(document).isEmpty()) {
            throw new CommandException("ERR array index out of range");
        }
        return NONE;
    }

    /**
     * Puts the value at each place that the document still has, and returns whether there was one.
     *
     * @param replace what to do at a place that has a value already
     */
    boolean apply(Document document, Document value, Consumer<Node> replace) {
        document.limits().checkDocumentSize(targets.size() * value.root().storedBytes());
        int maxDepth = Limits.MAX_DEPTH - value.root().height() - (newName == null ? 0 : 1);
        boolean applied = false;
        for (Node old : targets) {
            Node target = document.current(old);
            if (target == null
                    || (newName != null && (target.kind() != Kind.OBJECT || target.member(newName) != null))) {
                continue;
            }
            if (target.depth() > maxDepth) {
                if (document.limits().isRepeat()) {
                    continue; // RedisJSON skips such a place, and sends the command if it has changed another.
                }
                throw Limits.tooDeep();
            }
            if (newName == null) {
                replace.accept(target);
            } else {
                document.addMember(target, newName, value);
            }
            applied = true;
        }
        return applied;
    }
}
