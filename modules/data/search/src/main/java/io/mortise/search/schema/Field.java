package io.mortise.search.schema;

import static java.util.Objects.requireNonNull;

import io.mortise.api.command.CommandException;
import io.mortise.search.text.ArgumentReader;
import io.mortise.search.text.Text;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One field of a schema.
 *
 * @param number its position in the schema
 * @param name what queries call it
 * @param separator splits a value into tags. It is empty if the value is one tag.
 * @param vector is present for the type {@code VECTOR}
 */
public record Field(
        int number,
        Location location,
        String name,
        FieldType type,
        Set<FieldOption> options,
        double weight,
        String separator,
        boolean isPhonetic,
        @Nullable VectorOptions vector) {

    public boolean has(FieldOption option) {
        return options.contains(option);
    }

    public VectorOptions vectorOptions() {
        return requireNonNull(vector);
    }

    /** A tag as the index has it. */
    public String normalize(String tag) {
        return has(FieldOption.CASESENSITIVE) ? tag : Text.lower(tag);
    }

    static Field parse(int number, ArgumentReader reader, boolean onJson) {
        String path = reader.text();
        String name = reader.accept("AS") ? reader.text() : path;
        FieldType type = type(reader, name);
        VectorOptions vector = type == FieldType.VECTOR ? VectorOptions.parse(reader) : null;
        Set<FieldOption> options = EnumSet.noneOf(FieldOption.class);
        double weight = 1;
        String separator = onJson ? "" : ",";
        boolean isPhonetic = false;
        while (true) {
            if (type == FieldType.TEXT && reader.accept("WEIGHT")) {
                weight = reader.number(0, Float.MAX_VALUE);
            } else if (type == FieldType.TEXT && reader.accept("PHONETIC")) {
                if (!List.of("dm:en", "dm:fr", "dm:pt", "dm:es").contains(reader.text())) {
                    throw reader.bad("The matcher must be dm:en, dm:fr, dm:pt or dm:es");
                }
                isPhonetic = true;
            } else if (type == FieldType.TAG && reader.accept("SEPARATOR")) {
                separator = reader.text();
                if (separator.length() != 1) {
                    throw reader.bad("Tag separator must be a single character");
                }
            } else if (!readOption(reader, type, options)) {
                return new Field(
                        number, Location.of(path, onJson), name, type, options, weight, separator, isPhonetic, vector);
            }
        }
    }

    private static FieldType type(ArgumentReader reader, String name) {
        for (FieldType type : FieldType.values()) {
            if (reader.accept(type.name())) {
                return type;
            }
        }
        throw reader.accept("GEOSHAPE")
                ? reader.unsupported()
                : new CommandException("Invalid field type for field `" + Text.excerpt(name) + "`");
    }

    private static boolean readOption(ArgumentReader reader, FieldType type, Set<FieldOption> options) {
        for (FieldOption option : FieldOption.values()) {
            if (option.appliesTo(type) && reader.accept(option.name())) {
                options.add(option);
                return true;
            }
        }
        return false;
    }
}
