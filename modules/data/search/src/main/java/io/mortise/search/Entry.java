package io.mortise.search;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.RawModuleValue;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.search.text.Text;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A kind of entry in the bundle's persistent state. An entry's name is its kind's prefix, and then the client's name in
 * Latin-1. Its value is a list of strings, in the form of {@link RawModuleValue}, whose encoding version is the format's.
 */
enum Entry {
    /** The arguments of {@code FT.CREATE} after the name. */
    INDEX("index:"),
    /** The name of the index. */
    ALIAS("alias:"),
    /** A word and its group in turn. The entry has its index's name. */
    SYNONYMS("synonyms:"),
    /** The words. */
    DICTIONARY("dictionary:");

    private static final int FORMAT_VERSION = 1;

    private final String prefix;

    Entry(String prefix) {
        this.prefix = prefix;
    }

    String key(String name) {
        return prefix + new String(Text.encode(name).toArray(), StandardCharsets.ISO_8859_1);
    }

    /** The client's names of all entries of this kind. */
    List<String> names(Map<String, Bytes> entries) {
        return entries.keySet().stream()
                .filter(key -> key.startsWith(prefix))
                .sorted()
                .map(key ->
                        Text.decode(Bytes.wrap(key.substring(prefix.length()).getBytes(StandardCharsets.ISO_8859_1))))
                .toList();
    }

    static Bytes encode(List<String> strings) {
        return RawModuleValue.encode(
                FORMAT_VERSION, output -> strings.forEach(text -> output.string(Text.encode(text))));
    }

    static List<Bytes> decode(@Nullable Bytes value) {
        List<Bytes> strings = new ArrayList<>();
        RdbCodec.Input input = value == null ? null : RawModuleValue.open(value);
        if (input != null && input.encodingVersion() != FORMAT_VERSION) {
            throw new CommandException(
                    "The definition has format " + input.encodingVersion() + ", which needs a newer Mortise");
        }
        while (input != null && input.hasNext()) {
            strings.add(input.string());
        }
        return strings;
    }
}
