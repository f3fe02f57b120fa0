package io.mortise.json;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.SortedMapValue;
import io.mortise.json.path.DocumentPath;
import io.mortise.json.rdb.JsonCodec;
import io.mortise.json.text.FloatPrecision;
import io.mortise.json.text.JsonParser;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** {@code JSON.SET}, {@code JSON.MSET} and {@code JSON.MERGE}. */
final class JsonSetCommands {

    private static final String NOT_AT_ROOT = "ERR new objects must be created at the root";

    private JsonSetCommands() {}

    static List<Command> commands() {
        return List.of(
                JsonCommands.writing("JSON.SET", "key path json [NX | XX] [FPHA <BF16 | FP16 | FP32 | FP64>]")
                        .summary("Sets the values at a path, or adds a member to an object.")
                        .arity(-4)
                        .flags(Flag.DENY_OOM)
                        .handler(JsonSetCommands::set),
                JsonCommands.writing("JSON.MSET", "<key path json>...")
                        .summary("Sets values in several documents at once.")
                        .arity(-4)
                        .flags(Flag.DENY_OOM)
                        .keys(KeySpec.range(1, -1, 3, KeyFlag.READ_WRITE, KeyFlag.ACCESS, KeyFlag.UPDATE))
                        .handler(JsonSetCommands::setMany),
                JsonCommands.writing("JSON.MERGE", "key path json")
                        .summary("Applies a merge patch to the values at a path.")
                        .arity(-4)
                        .flags(Flag.DENY_OOM)
                        .handler(JsonSetCommands::merge));
    }

    private static void set(Call call) {
        boolean onlyNew = false;
        boolean onlyExisting = false;
        FloatPrecision precision = null;
        for (Options options = call.options(4); options.hasNext(); ) {
            if (!onlyNew && !onlyExisting && options.accept("NX")) {
                onlyNew = true;
            } else if (!onlyNew && !onlyExisting && options.accept("XX")) {
                onlyExisting = true;
            } else if (options.accept("FPHA")) {
                precision = precision(call.bytes(JsonCommands.optionValue(call, options)));
            } else {
                acceptFormat(call, options);
            }
        }
        SortedMapValue map = JsonCommands.map(call, 1);
        Document value = JsonParser.parse(call.bytes(3), precision, Limits.of(call));
        DocumentPath path = JsonCommands.path(call, 2);
        boolean applied;
        if (map.isEmpty() && onlyExisting) {
            applied = false;
        } else if (path.isRoot()) {
            applied = map.isEmpty() || !onlyNew;
            if (applied) {
                value.saveTo(map);
            }
        } else {
            Document document = existing(Document.open(map, Limits.of(call)));
            List<Node> matches = onlyNew ? List.of() : MatchOrder.outermost(path.select(document));
            applied = !(onlyExisting && matches.isEmpty())
                    && Assignment.of(document, path, matches)
                            .apply(document, value, target -> document.replace(target, value));
            JsonCommands.save(call, document);
        }
        replyOkOrNil(call, applied);
    }

    /** As in RedisJSON, every path is evaluated before the first change, and a place that has gone since is skipped. */
    private static void setMany(Call call) {
        if (call.count() % 3 != 1) {
            throw CommandException.wrongArity(call.command());
        }
        Map<Key, Document> documents = new HashMap<>();
        List<Triplet> triplets = new ArrayList<>();
        for (int position = 1; position < call.count(); position += 3) {
            Key key = call.key(position);
            Document stored = JsonCommands.find(call, position);
            DocumentPath path = JsonCommands.path(call, position + 1);
            Assignment places = null;
            if (!path.isRoot()) {
                Document document = documents.computeIfAbsent(key, unused -> existing(stored));
                places = Assignment.of(document, path, MatchOrder.outermost(path.select(document)));
            }
            triplets.add(new Triplet(key, places, JsonCommands.json(call, position + 2)));
        }

        List<Key> written = new ArrayList<>();
        for (Triplet triplet : triplets) {
            if (triplet.applyTo(documents)) {
                written.add(triplet.key);
            }
        }
        written.forEach(key -> requireNonNull(documents.get(key)).checkRoom());
        for (Key key : written) {
            Document document = documents.remove(key);
            if (document != null) {
                document.saveTo(call.keyspace().map(key, JsonCodec.TYPE));
            }
            call.keyspace().announce(key, EventClass.MODULE, call.command().event());
        }
        call.reply().ok();
    }

    private static void merge(Call call) {
        for (Options options = call.options(4); options.hasNext(); ) {
            acceptFormat(call, options);
        }
        Document stored = JsonCommands.find(call, 1);
        Document patch = JsonCommands.json(call, 3);
        DocumentPath path = JsonCommands.path(call, 2);
        if (stored == null && path.isRoot()) {
            patch.saveTo(JsonCommands.map(call, 1));
            call.reply().ok();
            return;
        }
        Document document = existing(stored);
        boolean applied = Assignment.of(document, path, path.select(document))
                .apply(document, patch, target -> MergePatch.apply(document, target, patch.root()));
        if (applied && !document.isChanged()) {
            document.touch();
        }
        JsonCommands.save(call, document);
        replyOkOrNil(call, applied);
    }

    /** Consumes a {@code FORMAT} option, whose two values both mean JSON text, and refuses anything else. */
    private static void acceptFormat(Call call, Options options) {
        if (!options.accept("FORMAT")) {
            throw CommandException.syntax();
        }
        Bytes format = call.bytes(JsonCommands.optionValue(call, options));
        if (!format.is("JSON") && !format.is("STRING")) {
            throw new CommandException("ERR wrong format: only JSON text is supported");
        }
    }

    private static FloatPrecision precision(Bytes name) {
        return Arrays.stream(FloatPrecision.values())
                .filter(precision -> name.is(precision.name()))
                .findFirst()
                .orElseThrow(() -> new CommandException("ERR invalid FPHA type"));
    }

    private static Document existing(@Nullable Document document) {
        if (document == null) {
            throw new CommandException(NOT_AT_ROOT);
        }
        return document;
    }

    private static void replyOkOrNil(Call call, boolean applied) {
        if (applied) {
            call.reply().ok();
        } else {
            call.reply().nil();
        }
    }

    /** One key, path and value of {@code JSON.MSET}. The places are null for the root. */
    private record Triplet(Key key, @Nullable Assignment places, Document value) {

        /** Returns whether the key's document has changed. */
        boolean applyTo(Map<Key, Document> documents) {
            if (places == null) {
                documents.put(key, value);
                return true;
            }
            Document document = requireNonNull(documents.get(key));
            return places.apply(document, value, target -> document.replace(target, value));
        }
    }
}
