package io.mortise.json;

import static java.util.Objects.requireNonNull;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.keyspace.EventClass;
import io.mortise.json.path.DocumentPath;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Kind;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import io.mortise.json.tree.ValueBuilder;
import java.util.List;
import java.util.Objects;

/** {@code JSON.DEL}, {@code JSON.FORGET} and {@code JSON.CLEAR}. */
final class JsonDeleteCommands {

    private JsonDeleteCommands() {}

    static List<Command> commands() {
        return List.of(
                deleting("JSON.DEL", "Deletes the values at a path."),
                deleting("JSON.FORGET", "Deletes the values at a path, as JSON.DEL does."),
                JsonCommands.writing("JSON.CLEAR", "key [path]")
                        .summary("Empties the arrays and objects at a path, and sets the numbers to 0.")
                        .arity(-2)
                        .handler(JsonDeleteCommands::clear));
    }

    private static Command deleting(String name, String summary) {
        return JsonCommands.writing(name, "key [path]")
                .summary(summary)
                .arity(-2)
                .event("json.del")
                .handler(JsonDeleteCommands::delete);
    }

    /** As in RedisJSON, the key goes too if the command has emptied the array or object at the root. */
    private static void delete(Call call) {
        DocumentPath path = JsonCommands.path(call, 2);
        Document document = JsonCommands.find(call, 1);
        if (document == null) {
            call.reply().integer(0);
            return;
        }
        int deleted = path.isRoot() ? 1 : removeAll(document, MatchOrder.outermost(path.select(document)));
        if (path.isRoot() || (deleted > 0 && document.root().size() == 0)) {
            call.keyspace().delete(call.key(1));
            call.keyspace()
                    .announce(call.key(1), EventClass.MODULE, call.command().event());
        } else {
            JsonCommands.save(call, document);
        }
        call.reply().integer(deleted);
    }

    /** Takes the matches in {@link MatchOrder}, and removes each run of neighbouring elements in one step. */
    private static int removeAll(Document document, List<Node> matches) {
        int removed = 0;
        for (int first = 0, run; first < matches.size(); first += run) {
            run = 1;
            while (first + run < matches.size() && precedes(matches.get(first + run), matches.get(first + run - 1))) {
                run++;
            }
            Node target = document.current(matches.get(first));
            if (target == null) {
                run = 1;
                continue;
            }
            if (run == 1) {
                document.remove(target);
            } else {
                document.removeElements(requireNonNull(target.parent()), target.index() + 1 - run, target.index() + 1);
            }
            removed += run;
        }
        return removed;
    }

    /** Whether both are elements of one array, and the first stands directly before the second. */
    private static boolean precedes(Node first, Node second) {
        return !first.isMember()
                && first.index() + 1 == second.index()
                && Objects.equals(first.parent(), second.parent());
    }

    private static void clear(Call call) {
        JsonCommands.allowAtMost(call, 3);
        DocumentPath path = JsonCommands.path(call, 2);
        Document document = JsonCommands.require(call);
        int cleared = 0;
        for (Node match : path.select(document)) {
            Node target = isClearable(match) ? document.current(match) : null;
            if (target != null) {
                document.replace(target, emptyValue(target.kind()));
                cleared++;
            }
        }
        JsonCommands.save(call, document);
        call.reply().integer(cleared);
    }

    private static boolean isClearable(Node value) {
        return value.kind().isNumber() ? value.asDouble() != 0 : value.kind().isContainer() && value.size() > 0;
    }

    private static Document emptyValue(Kind kind) {
        ValueBuilder builder = new ValueBuilder(0, Limits.NONE);
        return switch (kind) {
            case ARRAY -> builder.endArray(builder.begin(), 0).toDocument();
            case OBJECT -> builder.endObject(builder.begin(), 0).toDocument();
            default -> builder.integer(0).toDocument();
        };
    }
}
