package io.mortise.search.schema;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.value.HashValue;
import io.mortise.search.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Reads a hash. */
record HashContent(HashValue hash) implements Content {

    @Override
    public @Nullable List<Object> scalars(Field field) {
        String text = text(field.location(), false);
        if (text == null || field.type() != FieldType.NUMERIC) {
            return text == null ? null : List.of(text);
        }
        double number = Text.number(text);
        if (Double.isNaN(number)) {
            throw new CommandException("Invalid numeric value: '" + Text.excerpt(text) + "'");
        }
        return List.of(number);
    }

    @Override
    public @Nullable List<Bytes> vectors(Field field) {
        Bytes blob = hash.get(field.location().bytes());
        return blob == null ? null : List.of(field.vectorOptions().encode(blob));
    }

    @Override
    public @Nullable String text(Location location, boolean allMatches) {
        Bytes value = hash.get(location.bytes());
        return value == null ? null : Text.decode(value);
    }

    @Override
    public void forEach(boolean allMatches, BiConsumer<String, String> visitor) {
        hash.forEach((name, value) -> visitor.accept(Text.decode(name), Text.decode(value)));
    }

    @Override
    public long expiresAt(Field field) {
        return hash.firstToExpire() == null
                ? Long.MAX_VALUE
                : expiresAt(field.location().bytes());
    }

    @Override
    public long lastFieldExpiresAt() {
        if (hash.firstToExpire() == null) {
            return Long.MAX_VALUE;
        }
        long last = 0;
        long cursor = 0;
        do {
            List<Bytes> names = new ArrayList<>();
            cursor = hash.scan(cursor, 16, (name, value) -> names.add(name.copy()));
            last = names.stream().mapToLong(this::expiresAt).reduce(last, Math::max);
        } while (cursor != 0 && last != Long.MAX_VALUE);
        return last;
    }

    private long expiresAt(Bytes name) {
        long time = hash.expiresAt(name);
        return time < 0 ? Long.MAX_VALUE : time;
    }
}
