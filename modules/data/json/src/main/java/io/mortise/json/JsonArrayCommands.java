package io.mortise.json;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Numbers;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Reply;
import io.mortise.json.path.DocumentPath;
import io.mortise.json.text.JsonWriter;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Kind;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import io.mortise.json.tree.ValueBuilder;
import java.util.ArrayList;
import java.util.List;

/** The commands that change or search arrays. */
final class JsonArrayCommands {

    private JsonArrayCommands() {}

    static List<Command> commands() {
        return List.of(
                JsonCommands.writing("JSON.ARRAPPEND", "key path json...")
                        .summary("Appends values to the arrays at a path.")
                        .arity(-4)
                        .flags(Flag.DENY_OOM)
                        .handler(JsonArrayCommands::append),
                JsonCommands.writing("JSON.ARRINSERT", "key path index:integer json...")
                        .summary("Inserts values into the arrays at a path, before an index.")
                        .arity(-5)
                        .flags(Flag.DENY_OOM)
                        .handler(JsonArrayCommands::insert),
                JsonCommands.writing("JSON.ARRPOP", "key [FORMAT <STRINGS | EXPAND1 | EXPAND>] [path [index:integer]]")
                        .summary("Removes and returns an element of the arrays at a path.")
                        .arity(-2)
                        .handler(JsonArrayCommands::pop),
                JsonCommands.writing("JSON.ARRTRIM", "key path start:integer stop:integer")
                        .summary("Keeps only a range of the arrays at a path.")
                        .arity(5)
                        .handler(JsonArrayCommands::trim),
                JsonCommands.reading("JSON.ARRINDEX", "key path json [start:integer [stop:integer]]")
                        .summary("Finds a value in the arrays at a path.")
                        .arity(-4)
                        .handler(JsonArrayCommands::indexOf));
    }

    private static void append(Call call) {
        NewElements elements = NewElements.parse(call, 3);
        arrays(call, JsonCommands.path(call, 2))
                .growing(elements.bytes)
                .apply((document, array) -> elements.insert(document, array, array.size()))
                .reply(call.reply(), Reply::integer);
    }

    private static void insert(Call call) {
        long index = call.integer(3);
        NewElements elements = NewElements.parse(call, 4);
        arrays(call, JsonCommands.path(call, 2))
                .growing(elements.bytes)
                .applyInnermostFirst(
                        (document, array) -> elements.insert(document, array, index < 0 ? index + array.size() : index))
                .reply(call.reply(), Reply::integer);
    }

    private static void pop(Call call) {
        boolean formatted = call.count() > 3 && call.is(2, "FORMAT");
        ReplyFormat format = formatted ? ReplyFormat.parse(call, 3, "STRINGS") : ReplyFormat.TEXT;
        if (formatted && !call.isRepeat()) { // The journal does not say which protocol the client used.
            ReplyFormat.requireResp3(call);
        }
        int position = formatted ? 4 : 2;
        DocumentPath path = JsonCommands.path(call, position);

        if (path.isLegacy() && format != ReplyFormat.TEXT) {
            throw new CommandException("ERR Legacy paths are supported only with FORMAT STRINGS");
        }
        Limits limits = Limits.of(call);
        arrays(call, path)
                .<Node>applyInnermostFirst((document, array) -> {
                    Node element = array.child(clamp(popIndex(call, position + 1), array.size()));
                    if (element == null) {
                        return null;
                    }
                    Node popped = new ValueBuilder(0, limits)
                            .copy(element)
                            .toDocument()
                            .root();
                    document.remove(element);
                    return popped;
                })
                .reply(call.reply(), (reply, popped) -> format.write(reply, popped, JsonWriter.Layout.COMPACT, limits));
    }

    /** RedisJSON takes an index that is no integer for -1. That removes the wrong element, so a client gets an error. */
    private static long popIndex(Call call, int position) {
        if (position >= call.count()) {
            return -1;
        }
        return call.isRepeat() ? Numbers.parseOr(call.bytes(position), -1) : call.integer(position);
    }

    private static void trim(Call call) {
        long start = call.integer(3);
        long stop = call.integer(4);
        arrays(call, JsonCommands.path(call, 2))
                .applyInnermostFirst((document, array) -> {
                    int size = array.size();
                    int from = start >= size ? size : clamp(start, size);
                    int to = Math.max(from, Math.min(size, clamp(stop, size) + 1));
                    document.removeElements(array, to, size);
                    document.removeElements(requireNonNull(document.current(array)), 0, from);
                    return to - from;
                })
                .reply(call.reply(), (reply, size) -> reply.integer(size));
    }

    private static void indexOf(Call call) {
        JsonCommands.allowAtMost(call, 6);
        long start = call.count() > 4 ? call.integer(4) : 0;
        long stop = call.count() > 5 ? call.integer(5) : 0;
        DocumentPath path = JsonCommands.path(call, 2);
        Node wanted = JsonCommands.json(call, 3).root();
        Document document = JsonCommands.find(call, 1);
        if (document == null) {
            throw new CommandException(JsonCommands.NO_PATH);
        }
        JsonCommands.replyEach(call, path, path.select(document), (reply, array) -> {
            if (array.kind() == Kind.ARRAY) {
                reply.integer(search(array, wanted, start, stop));
            } else if (path.isLegacy()) {
                throw JsonCommands.wrongKind(Kind.ARRAY);
            } else {
                reply.nil();
            }
        });
    }

    /** The stop is exclusive, and 0 means the end. */
    private static int search(Node array, Node wanted, long start, long stop) {
        long end = stop > 0 ? stop : stop + array.size();
        Node element = array.child(clamp(start, array.size()));
        for (; element != null && element.index() < end; element = element.next()) {
            if (element.hasSameValue(wanted, true)) {
                return element.index();
            }
        }
        return -1;
    }

    /** The nearest existing index, or 0 in an empty array. A negative one counts from the end. */
    private static int clamp(long index, int size) {
        return (int) Math.max(0, index < 0 ? index + size : Math.min(index, size - 1L));
    }

    private static Update arrays(Call call, DocumentPath path) {
        return new Update(call, path, Kind.ARRAY::equals, "not an array");
    }

    /** The values that a request adds, with their stored length and their deepest nesting. */
    private record NewElements(List<Document> values, long bytes, int height) {

        static NewElements parse(Call call, int first) {
            List<Document> values = new ArrayList<>(call.count() - first);
            long bytes = 0;
            int height = 0;
            for (int position = first; position < call.count(); position++) {
                Document value = JsonCommands.json(call, position);
                values.add(value);
                bytes += value.root().storedBytes();
                height = Math.max(height, value.root().height());
            }
            return new NewElements(values, bytes, height);
        }

        /** Returns the array's new size. */
        long insert(Document document, Node array, long index) {
            int size = array.size();
            if (index < 0 || index > size) {
                throw new CommandException("ERR index out of bounds");
            }
            if (array.depth() + 1 + height > Limits.MAX_DEPTH) {
                throw Limits.tooDeep();
            }
            document.insertElements(array, (int) index, values);
            return (long) size + values.size();
        }
    }
}
