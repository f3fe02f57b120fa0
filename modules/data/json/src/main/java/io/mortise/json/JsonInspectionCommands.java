package io.mortise.json;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Handler;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.json.path.DocumentPath;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Kind;
import io.mortise.json.tree.Node;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The commands that describe values. They differ in how they report a missing key or path, as they do in RedisJSON. */
final class JsonInspectionCommands {

    private static final List<Bytes> HELP = List.of(
            Bytes.of("MEMORY <key> [path] - gives the bytes that values take"), Bytes.of("HELP - gives this list"));

    private JsonInspectionCommands() {}

    static List<Command> commands() {
        return List.of(
                describing("JSON.TYPE", "Returns the types of the values at a path.", JsonInspectionCommands::type),
                describing(
                        "JSON.STRLEN",
                        "Returns the lengths of the strings at a path, in bytes.",
                        JsonInspectionCommands::stringLength),
                describing(
                        "JSON.ARRLEN",
                        "Returns the lengths of the arrays at a path.",
                        JsonInspectionCommands::arrayLength),
                describing(
                        "JSON.OBJLEN",
                        "Counts the members of the objects at a path.",
                        JsonInspectionCommands::objectLength),
                describing(
                        "JSON.OBJKEYS", "Returns the names in the objects at a path.", JsonInspectionCommands::names),
                JsonCommands.reading("JSON.DEBUG MEMORY", "key [path]")
                        .summary("Returns how many bytes the values at a path take.")
                        .arity(-3)
                        .keys(KeySpec.at(2, KeyFlag.READ))
                        .handler(JsonInspectionCommands::memory),
                JsonCommands.FAMILY
                        .command("JSON.DEBUG HELP", "")
                        .summary("Lists the subcommands of JSON.DEBUG.")
                        .arity(2)
                        .flags(Flag.READ_ONLY)
                        .handler(call -> call.reply().bulks(HELP)));
    }

    private static Command describing(String name, String summary, Handler handler) {
        return JsonCommands.reading(name, "key [path]")
                .summary(summary)
                .arity(-2)
                .handler(handler);
    }

    /** A RESP3 client gets the reply within one more array. */
    private static void type(Call call) {
        DocumentPath path = JsonCommands.path(call, 2);
        List<Node> matches = matches(call, 1, path);
        if (call.reply().protocol() == Protocol.RESP3) {
            call.reply().array(1);
        }
        if (matches == null || (path.isLegacy() && matches.isEmpty())) {
            call.reply().nil();
        } else {
            JsonCommands.replyEach(
                    call,
                    path,
                    matches,
                    (reply, value) -> reply.bulk(value.kind().typeName()));
        }
    }

    private static void stringLength(Call call) {
        describe(call, Kind.STRING, () -> JsonCommands.wrongKind(Kind.STRING), JsonInspectionCommands::writeSize);
    }

    private static void arrayLength(Call call) {
        describe(call, Kind.ARRAY, () -> JsonCommands.noPathOr("not an array"), JsonInspectionCommands::writeSize);
    }

    private static void objectLength(Call call) {
        if (!JsonCommands.path(call, 2).isLegacy() && JsonCommands.find(call, 1) == null) {
            throw JsonCommands.noPathOr("not an object");
        }
        describe(call, Kind.OBJECT, () -> JsonCommands.wrongKind(Kind.OBJECT), JsonInspectionCommands::writeSize);
    }

    private static void names(Call call) {
        describe(call, Kind.OBJECT, () -> JsonCommands.noPathOr("not an object"), (reply, object) -> {
            reply.array(object.size());
            for (Node member = object.child(0); member != null; member = member.next()) {
                reply.bulk(member.name());
            }
        });
    }

    private static void memory(Call call) {
        DocumentPath path = JsonCommands.path(call, 3);
        List<Node> matches = matches(call, 2, path);
        if (matches == null && path.isLegacy()) {
            call.reply().integer(0);
        } else {
            JsonCommands.replyEach(
                    call,
                    path,
                    matches == null ? List.of() : matches,
                    (reply, value) -> reply.integer(value.storedBytes()));
        }
    }

    /**
     * Replies with a description of each match of the kind.
     *
     * @param otherKind the error for a legacy path whose match is of another kind
     */
    private static void describe(
            Call call, Kind kind, Supplier<CommandException> otherKind, BiConsumer<Reply, Node> writer) {
        DocumentPath path = JsonCommands.path(call, 2);
        List<Node> matches = matches(call, 1, path);
        if (path.isLegacy() && (matches == null || (matches.isEmpty() && kind == Kind.OBJECT))) {
            call.reply().nil();
            return;
        }
        if (matches == null) {
            throw new CommandException(JsonCommands.NO_KEY);
        }
        JsonCommands.replyEach(call, path, matches, (reply, value) -> {
            if (value.kind() == kind) {
                writer.accept(reply, value);
            } else if (path.isLegacy()) {
                throw otherKind.get();
            } else {
                reply.nil();
            }
        });
    }

    /** The path's matches in the key at the position, or null if the key does not exist. */
    private static @Nullable List<Node> matches(Call call, int position, DocumentPath path) {
        Document document = JsonCommands.find(call, position);
        return document == null ? null : path.select(document);
    }

    private static void writeSize(Reply reply, Node value) {
        reply.integer(value.size());
    }
}
