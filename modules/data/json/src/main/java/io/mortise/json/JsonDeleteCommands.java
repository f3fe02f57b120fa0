package io.mortise.json;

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

    private static int removeAll(Document document, List<Node> matches) {
        int removed = 0;
        for (Node match : matches) {
            Node target = document.current(match);
            if (target != null) {
                document.remove(target);
                removed++;
            }
        }
        return removed;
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
