package io.mortise.json;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.json.path.DocumentPath;
import io.mortise.json.text.JsonWriter;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Kind;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import io.mortise.json.tree.ValueBuilder;
import java.util.List;

/** The commands that change numbers, booleans and strings. */
final class JsonScalarCommands {

    private JsonScalarCommands() {}

    static List<Command> commands() {
        return List.of(
                calculating("JSON.NUMINCRBY", "Adds to the numbers at a path.", Arithmetic.ADD),
                calculating("JSON.NUMMULTBY", "Multiplies the numbers at a path.", Arithmetic.MULTIPLY),
                calculating("JSON.NUMPOWBY", "Raises the numbers at a path to a power.", Arithmetic.POWER),
                JsonCommands.writing("JSON.TOGGLE", "key path")
                        .summary("Flips the booleans at a path.")
                        .arity(3)
                        .handler(JsonScalarCommands::toggle),
                JsonCommands.writing("JSON.STRAPPEND", "key [path] json-string")
                        .summary("Appends to the strings at a path.")
                        .arity(-3)
                        .flags(Flag.DENY_OOM)
                        .handler(JsonScalarCommands::append));
    }

    private static Command calculating(String name, String summary, Arithmetic operation) {
        return JsonCommands.writing(name, "key path number:double")
                .summary(summary)
                .arity(4)
                .handler(call -> calculate(call, operation));
    }

    /** A RESP3 client gets an array of numbers even for a legacy path. A RESP2 client gets JSON text. */
    private static void calculate(Call call, Arithmetic operation) {
        boolean resp3 = call.reply().protocol() == Protocol.RESP3;
        DocumentPath path = JsonCommands.path(call, 2);
        Update update = new Update(call, path, Kind::isNumber, resp3 ? "" : "does not contains a number");
        Node operand = JsonCommands.json(call, 3).root();
        Update.Results<Node> results = update.apply((document, number) -> {
            if (!operand.kind().isNumber()) {
                throw new CommandException("ERR bad input number");
            }
            Document result = operation.apply(number, operand);
            document.replace(number, result);
            return result.root();
        });
        if (resp3) {
            results.replyAll(call.reply(), ReplyFormat::writeNumber);
        } else {
            JsonWriter writer = new JsonWriter(JsonWriter.Layout.COMPACT, Limits.NONE);
            call.reply().bulk((path.isLegacy() ? writer.value(results.last()) : writer.array(results.all())).text());
        }
    }

    private static void toggle(Call call) {
        DocumentPath path = JsonCommands.path(call, 2);
        new Update(call, path, Kind.BOOLEAN::equals, "not a bool")
                .apply((document, flag) -> {
                    boolean flipped = !flag.isTrue();
                    document.replace(
                            flag, new ValueBuilder(0, Limits.NONE).bool(flipped).toDocument());
                    return flipped;
                })
                .reply(call.reply(), path.isLegacy() ? (reply, flag) -> reply.bulk(flag.toString()) : Reply::oneOrZero);
    }

    private static void append(Call call) {
        boolean hasPath = call.count() > 3;
        DocumentPath path = hasPath ? JsonCommands.path(call, 2) : DocumentPath.LEGACY_ROOT;
        Update update = new Update(call, path, Kind.STRING::equals, "not a string");
        Node suffix = JsonCommands.json(call, hasPath ? 3 : 2).root();
        update.growing(suffix.size())
                .apply((document, string) -> {
                    if (suffix.kind() != Kind.STRING) {
                        throw JsonCommands.wrongKind(Kind.STRING);
                    }
                    long length = (long) string.size() + suffix.size();
                    document.limits().checkDocumentSize(length);
                    document.append(string, suffix.asString());
                    return length;
                })
                .reply(call.reply(), Reply::integer);
    }
}
