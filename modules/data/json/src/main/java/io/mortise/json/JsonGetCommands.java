package io.mortise.json;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.json.path.DocumentPath;
import io.mortise.json.rdb.JsonCodec;
import io.mortise.json.text.JsonWriter;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Node;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** {@code JSON.GET}, {@code JSON.MGET} and {@code JSON.RESP}, which return values. */
final class JsonGetCommands {

    private JsonGetCommands() {}

    static List<Command> commands() {
        return List.of(
                JsonCommands.reading(
                                "JSON.GET",
                                "key [INDENT indent] [NEWLINE newline] [SPACE space] [FORMAT <STRING | EXPAND1 | EXPAND>] [path...]")
                        .summary("Returns the values at one or more paths.")
                        .arity(-2)
                        .handler(JsonGetCommands::get),
                JsonCommands.reading("JSON.MGET", "key... path")
                        .summary("Returns the values at a path in several documents.")
                        .arity(-3)
                        .keys(KeySpec.range(1, -2, 1, KeyFlag.READ, KeyFlag.ACCESS))
                        .handler(JsonGetCommands::getMany),
                JsonCommands.reading("JSON.RESP", "key [path]")
                        .summary("Returns the values at a path as nested RESP arrays.")
                        .arity(-2)
                        .handler(JsonGetCommands::resp));
    }

    private static void get(Call call) {
        Bytes indent = Bytes.EMPTY;
        Bytes newline = Bytes.EMPTY;
        Bytes space = Bytes.EMPTY;
        ReplyFormat format = ReplyFormat.TEXT;
        List<Bytes> texts = new ArrayList<>(1);
        for (Options options = call.options(2); options.hasNext(); ) {
            if (options.accept("INDENT")) {
                indent = call.bytes(JsonCommands.optionValue(call, options));
            } else if (options.accept("NEWLINE")) {
                newline = call.bytes(JsonCommands.optionValue(call, options));
            } else if (options.accept("SPACE")) {
                space = call.bytes(JsonCommands.optionValue(call, options));
            } else if (options.accept("FORMAT")) {
                if (texts.isEmpty()) { // After a path, RedisJSON ignores the option in RESP2.
                    ReplyFormat.requireResp3(call);
                }
                format = ReplyFormat.parse(call, JsonCommands.optionValue(call, options), "STRING");
            } else if (!options.accept("NOESCAPE")) { // Clients of RedisJSON 1 send it. Only what must be is escaped.
                texts.add(call.bytes(options.next()));
            }
        }
        List<DocumentPath> paths = new ArrayList<>(1);
        texts.forEach(text -> paths.add(DocumentPath.parse(text)));
        if (paths.isEmpty()) {
            paths.add(DocumentPath.LEGACY_ROOT);
        }
        JsonWriter.Layout layout = new JsonWriter.Layout(indent, newline, space);

        Document document = JsonCommands.find(call, 1);
        if (document == null) {
            call.reply().nil();
        } else if (format != ReplyFormat.TEXT && call.reply().protocol() == Protocol.RESP3) {
            replyExpanded(call.reply(), document, paths, format, layout);
        } else if (paths.size() == 1) {
            DocumentPath path = paths.get(0);
            call.reply()
                    .bulk(write(new JsonWriter(layout, document.limits()), path.select(document), path.isLegacy())
                            .text());
        } else {
            call.reply().bulk(textByPath(document, texts, paths, layout));
        }
    }

    /** An object with a member for each path. Legacy paths give their first match only if all paths are legacy ones. */
    private static Bytes textByPath(
            Document document, List<Bytes> texts, List<DocumentPath> paths, JsonWriter.Layout layout) {
        boolean legacy = paths.stream().allMatch(DocumentPath::isLegacy);
        Map<Bytes, DocumentPath> members = new LinkedHashMap<>();
        for (int index = 0; index < paths.size(); index++) {
            members.put(texts.get(index), paths.get(index));
        }
        return new JsonWriter(layout, document.limits())
                .object(members, (writer, path) -> write(writer, path.select(document), legacy))
                .text();
    }

    private static void replyExpanded(
            Reply reply, Document document, List<DocumentPath> paths, ReplyFormat format, JsonWriter.Layout layout) {
        reply.array(paths.size());
        for (DocumentPath path : paths) {
            List<Node> matches = path.select(document);
            reply.array(matches.size());
            matches.forEach(match -> format.write(reply, match, layout, document.limits()));
        }
    }

    private static JsonWriter write(JsonWriter writer, List<Node> matches, boolean legacy) {
        return legacy ? writer.value(JsonCommands.first(matches)) : writer.array(matches);
    }

    private static void getMany(Call call) {
        int last = call.count() - 1;
        DocumentPath path = JsonCommands.path(call, last);
        call.reply().array(last - 1L);
        for (int position = 1; position < last; position++) {
            boolean isJson = JsonCodec.TYPE.name().equals(call.keyspace().typeName(call.key(position)));
            Document document = isJson ? JsonCommands.find(call, position) : null;
            List<Node> matches = document == null ? List.of() : path.select(document);
            if (document == null || (path.isLegacy() && matches.isEmpty())) {
                call.reply().nil();
            } else {
                JsonWriter writer = new JsonWriter(JsonWriter.Layout.COMPACT, document.limits());
                call.reply().bulk(write(writer, matches, path.isLegacy()).text());
            }
        }
    }

    private static void resp(Call call) {
        DocumentPath path = JsonCommands.path(call, 2);
        Document document = JsonCommands.find(call, 1);
        if (document == null) {
            call.reply().nil();
        } else {
            JsonCommands.replyEach(call, path, path.select(document), JsonGetCommands::writeResp);
        }
    }

    /** A container is an array that starts with its opening bracket. */
    private static void writeResp(Reply reply, Node value) {
        switch (value.kind()) {
            case NULL -> reply.nil();
            case BOOLEAN -> reply.status(Boolean.toString(value.isTrue()));
            case INTEGER, UNSIGNED, DOUBLE -> ReplyFormat.writeNumber(reply, value);
            case STRING -> reply.bulk(value.asString());
            case ARRAY -> {
                reply.array(1L + value.size());
                reply.status("[");
            }
            case OBJECT -> {
                reply.array(1 + 2L * value.size());
                reply.status("{");
            }
        }
        for (Node child = value.child(0); child != null; child = child.next()) {
            if (child.isMember()) {
                reply.bulk(child.name());
            }
            writeResp(reply, child);
        }
    }
}
