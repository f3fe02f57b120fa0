package io.mortise.json;

import static java.util.Objects.requireNonNull;

import io.mortise.json.tree.Document;
import io.mortise.json.tree.Kind;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import io.mortise.json.tree.ValueBuilder;

/** Applies a JSON merge patch, as RFC 7396 defines it. */
final class MergePatch {

    private MergePatch() {}

    /** Merges the patch into a current value of the document. */
    static void apply(Document document, Node target, Node patch) {
        if (patch.kind() != Kind.OBJECT || target.kind() != Kind.OBJECT) {
            document.replace(target, withoutNulls(patch, document.limits()));
            return;
        }
        for (Node change = patch.child(0); change != null; change = change.next()) {
            Node object = change.index() == 0 ? target : requireNonNull(document.current(target));
            Node member = object.member(change.name());
            if (change.kind() == Kind.NULL) {
                if (member != null) {
                    document.remove(member);
                }
            } else if (member == null) {
                document.addMember(object, change.name(), withoutNulls(change, document.limits()));
            } else {
                apply(document, member, change);
            }
        }
    }

    /** What a patch makes of a value that is no object. */
    private static Document withoutNulls(Node patch, Limits limits) {
        return addWithoutNulls(patch, new ValueBuilder(0, limits)).toDocument();
    }

    private static ValueBuilder addWithoutNulls(Node patch, ValueBuilder builder) {
        if (patch.kind() != Kind.OBJECT) {
            return builder.copy(patch);
        }
        int begun = builder.begin();
        int count = 0;
        for (Node member = patch.child(0); member != null; member = member.next()) {
            if (member.kind() != Kind.NULL) {
                addWithoutNulls(member, builder.name(member.name()));
                count++;
            }
        }
        return builder.endObject(begun, count);
    }
}
