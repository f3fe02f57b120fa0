package io.mortise.json;

import io.mortise.api.command.Call;
import io.mortise.api.command.Reply;
import io.mortise.json.path.DocumentPath;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Kind;
import io.mortise.json.tree.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A command that changes each match of some kind, and has a result for each. For a JSONPath it replies with all results, and
 * with null for a match of another kind. For a legacy path it replies with the last result.
 */
final class Update {

    private final Call call;
    private final DocumentPath path;
    private final Document document;
    private final List<Node> matches;
    private final Predicate<Kind> applies;
    private final String otherwise;

    /**
     * Finds the matches in the key at position 1.
     *
     * @param otherwise ends the error for a legacy path that has no match of the right kind. Empty means no error.
     */
    Update(Call call, DocumentPath path, Predicate<Kind> applies, String otherwise) {
        this.call = call;
        this.path = path;
        this.document = JsonCommands.require(call);
        this.matches = path.select(document);
        this.applies = applies;
        this.otherwise = otherwise;
    }

    /** Refuses the command at once if each match of the right kind cannot grow by that many bytes. */
    Update growing(long bytes) {
        document.limits()
                .checkDocumentSize(bytes
                        * matches.stream()
                                .filter(match -> applies.test(match.kind()))
                                .count());
        return this;
    }

    /** Changes the matches in the order in which the path found them, and saves the document. */
    <T> Results<T> apply(BiFunction<Document, Node, @Nullable T> change) {
        int[] positions = new int[matches.size()];
        Arrays.setAll(positions, position -> position);
        return apply(positions, change);
    }

    /** Like {@link #apply(BiFunction)}, for a change that moves elements. See {@link MatchOrder}. */
    <T> Results<T> applyInnermostFirst(BiFunction<Document, Node, @Nullable T> change) {
        return apply(MatchOrder.positions(matches), change);
    }

    private <T> Results<T> apply(int[] positions, BiFunction<Document, Node, @Nullable T> change) {
        List<@Nullable T> all = new ArrayList<>(Collections.nCopies(matches.size(), null));
        int last = -1;
        for (int position : positions) {
            Node match = matches.get(position);
            Node target = applies.test(match.kind()) ? document.current(match) : null;
            if (target != null && applies.test(target.kind())) {
                all.set(position, change.apply(document, target));
                last = position;
            }
        }
        if (last < 0 && path.isLegacy() && !otherwise.isEmpty()) {
            throw JsonCommands.noPathOr(otherwise);
        }
        JsonCommands.save(call, document);
        return new Results<>(all, last < 0 ? null : all.get(last), path.isLegacy());
    }

    /** The result for each match, and that of the match that was changed last. */
    record Results<T>(List<@Nullable T> all, @Nullable T last, boolean legacy) {

        /** Writes the usual reply. */
        void reply(Reply reply, BiConsumer<Reply, T> writer) {
            if (legacy) {
                write(last, reply, writer);
            } else {
                replyAll(reply, writer);
            }
        }

        void replyAll(Reply reply, BiConsumer<Reply, T> writer) {
            reply.array(all.size());
            all.forEach(result -> write(result, reply, writer));
        }

        private void write(@Nullable T result, Reply reply, BiConsumer<Reply, T> writer) {
            if (result == null) {
                reply.nil();
            } else {
                writer.accept(reply, result);
            }
        }
    }
}
