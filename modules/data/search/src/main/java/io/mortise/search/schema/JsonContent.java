package io.mortise.search.schema;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.json.reader.JsonValue;
import io.mortise.search.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads a JSON document. A path may match several values, and an array stands for its elements. Nulls are skipped. */
record JsonContent(JsonValue root) implements Content {

    static @Nullable Content of(@Nullable JsonValue root) {
        return root == null ? null : new JsonContent(root);
    }

    @Override
    public @Nullable List<Object> scalars(Field field) {
        List<JsonValue> matches = select(field.location());
        List<Object> scalars = new ArrayList<>();
        for (JsonValue match : matches) {
            for (JsonValue value : match.isArray() ? match.elements() : List.of(match)) {
                if (!value.isNull()) {
                    scalars.add(scalar(field, value));
                }
            }
        }
        return matches.isEmpty() ? null : scalars;
    }

    @Override
    public @Nullable List<Bytes> vectors(Field field) {
        List<JsonValue> matches = select(field.location());
        if (matches.isEmpty()) {
            return null;
        }
        return matches.get(0).isNumber()
                ? List.of(vector(field, matches))
                : matches.stream()
                        .filter(match -> !match.isNull())
                        .map(match -> vector(field, match.isArray() ? match.elements() : List.of(match)))
                        .toList();
    }

    @Override
    public @Nullable String text(Location location, boolean allMatches) {
        List<JsonValue> matches = select(location);
        if (matches.isEmpty() || allMatches) {
            return matches.isEmpty() ? null : Text.decode(JsonValue.toJson(matches));
        }
        JsonValue first = matches.get(0);
        if (first.isBoolean()) {
            return first.asBoolean() ? "1" : "0";
        }
        return first.isNull() ? null : Text.decode(first.isString() ? first.asString() : first.toJson());
    }

    @Override
    public void forEach(boolean allMatches, BiConsumer<String, String> visitor) {
        visitor.accept("$", Text.decode(allMatches ? JsonValue.toJson(List.of(root)) : root.toJson()));
    }

    private List<JsonValue> select(Location location) {
        return requireNonNull(location.path()).select(root);
    }

    private static Object scalar(Field field, JsonValue value) {
        if (field.type() == FieldType.NUMERIC ? value.isNumber() : value.isString()) {
            return value.isNumber() ? value.asDouble() : Text.decode(value.asString());
        }
        if (field.type() == FieldType.TAG && value.isBoolean()) {
            return Boolean.toString(value.asBoolean());
        }
        throw wrongType(field);
    }

    private static Bytes vector(Field field, List<JsonValue> numbers) {
        float[] components = new float[numbers.size()];
        for (int index = 0; index < components.length; index++) {
            if (!numbers.get(index).isNumber()) {
                throw wrongType(field);
            }
            components[index] = (float) numbers.get(index).asDouble();
        }
        return field.vectorOptions().encode(components);
    }

    private static CommandException wrongType(Field field) {
        return new CommandException("Invalid JSON type for the " + field.type() + " field `" + field.name() + "`");
    }
}
