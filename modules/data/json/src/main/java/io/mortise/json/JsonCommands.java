package io.mortise.json;

import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.KeyFlag;
import io.mortise.api.command.KeySpec;
import io.mortise.api.command.Options;
import io.mortise.api.command.Reply;
import io.mortise.api.value.SortedMapValue;
import io.mortise.json.path.DocumentPath;
import io.mortise.json.rdb.JsonCodec;
import io.mortise.json.text.JsonParser;
import io.mortise.json.tree.Document;
import io.mortise.json.tree.Kind;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** What all JSON commands share: their declaration, their document, and their common errors. */
final class JsonCommands {

    static final Family FAMILY = Family.of("json", "json");

    static final String NO_KEY = "ERR could not perform this operation on a key that doesn't exist";
    static final String NO_PATH = "ERR Path does not exist";

    private JsonCommands() {}

    /** Starts the declaration of a command that reads the key at position 1. */
    static Command.Builder reading(String name, String syntax) {
        return FAMILY.command(name, syntax).flags(Flag.READ_ONLY).keys(KeySpec.at(1, KeyFlag.READ, KeyFlag.ACCESS));
    }

    /** Starts the declaration of a command that changes the key at position 1. RedisJSON too replicates it as it came. */
    static Command.Builder writing(String name, String syntax) {
        return FAMILY.command(name, syntax)
                .flags(Flag.WRITE, Flag.VERBATIM, Flag.ONE_CHANGE)
                .keys(KeySpec.at(1, KeyFlag.READ_WRITE, KeyFlag.ACCESS, KeyFlag.UPDATE));
    }

    static SortedMapValue map(Call call, int position) {
        return call.keyspace().map(call.key(position), JsonCodec.TYPE);
    }

    /** The document in the key at the position, or null if the key does not exist. */
    static @Nullable Document find(Call call, int position) {
        return Document.open(map(call, position), Limits.of(call));
    }

    /** The document in the key at position 1, which must exist. */
    static Document require(Call call) {
        Document document = find(call, 1);
        if (document == null) {
            throw new CommandException(NO_KEY);
        }
        return document;
    }

    /** Writes the document to the key at position 1, if it has been changed. */
    static void save(Call call, Document document) {
        if (document.isChanged()) {
            document.saveTo(map(call, 1));
        }
    }

    /** The path at the position, or the legacy root if the request ends before it. */
    static DocumentPath path(Call call, int position) {
        return position < call.count() ? DocumentPath.parse(call.bytes(position)) : DocumentPath.LEGACY_ROOT;
    }

    /** Parses the argument at the position as JSON. */
    static Document json(Call call, int position) {
        return JsonParser.parse(call.bytes(position), Limits.of(call));
    }

    /** The match that a legacy path stands for when a command reads. */
    static Node first(List<Node> matches) {
        if (matches.isEmpty()) {
            throw new CommandException(NO_PATH);
        }
        return matches.get(0);
    }

    /** Replies with an array that has an element for each match, or for a legacy path with that of the first match. */
    static void replyEach(Call call, DocumentPath path, List<Node> matches, BiConsumer<Reply, Node> writer) {
        if (path.isLegacy()) {
            writer.accept(call.reply(), first(matches));
        } else {
            call.reply().array(matches.size());
            matches.forEach(match -> writer.accept(call.reply(), match));
        }
    }

    /** Returns the position of an option's value. */
    static int optionValue(Call call, Options options) {
        if (!options.hasNext()) {
            throw CommandException.wrongArity(call.command());
        }
        return options.next();
    }

    /** Refuses a request with more arguments than that, the command's name included. */
    static void allowAtMost(Call call, int count) {
        if (call.count() > count) {
            throw CommandException.wrongArity(call.command());
        }
    }

    static CommandException noPathOr(String problem) {
        return new CommandException(NO_PATH + " or " + problem);
    }

    static CommandException wrongKind(Kind expected) {
        return new CommandException("WRONGTYPE wrong type of path value - expected " + expected.typeName());
    }
}
