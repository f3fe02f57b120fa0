package io.mortise.search.index;

import static java.util.Objects.requireNonNullElse;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.search.expression.Expression;
import io.mortise.search.expression.ExpressionParser;
import io.mortise.search.expression.Values;
import io.mortise.search.schema.Content;
import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldOption;
import io.mortise.search.schema.FieldType;
import io.mortise.search.schema.Location;
import io.mortise.search.schema.Schema;
import io.mortise.search.text.GeoPoint;
import io.mortise.search.text.Language;
import io.mortise.search.text.Text;
import io.mortise.search.text.Tokenizer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/** Makes documents from the values of keys. Thread-safe. */
final class DocumentReader {

    private final Schema schema;
    private final List<String> filterProperties = new ArrayList<>();
    private final List<@Nullable Location> filterLocations = new ArrayList<>();
    private final @Nullable Expression filter;
    private final @Nullable Location languageField;
    private final @Nullable Location scoreField;

    /** @throws CommandException if the schema's filter or one of its paths is malformed */
    DocumentReader(Schema schema) {
        this.schema = schema;
        String filterText = schema.filter();
        this.filter = filterText == null
                ? null
                : ExpressionParser.parse(filterText, this::addFilterProperty, Map.of(), () -> {});
        this.languageField = locate(schema.languageField());
        this.scoreField = locate(schema.scoreField());
    }

    /** Whether the key passes the index's {@code FILTER}. It does not if the expression fails on its values. */
    boolean accepts(Bytes key, Content content) {
        if (filter == null) {
            return true;
        }
        @Nullable Object[] row = new Object[filterProperties.size()];
        for (int slot = 0; slot < row.length; slot++) {
            String name = filterProperties.get(slot);
            String text = name.equals("__key") ? Text.decode(key) : text(content, filterLocations.get(slot));
            Field field = schema.field(name);
            row[slot] = field != null && field.type() == FieldType.NUMERIC ? Values.toNumber(text) : text;
        }
        try {
            return Values.isTrue(filter.evaluate(row));
        } catch (CommandException wrongType) {
            return false;
        }
    }

    /** @throws CommandException if a field has a value that it cannot index */
    Document read(Bytes key, int slot, Content content, long expiresAt) {
        int count = schema.fields().size();
        @Nullable Object[] values = new Object[count];
        @Nullable String[] sortKeys = null;
        long[] expiry = new long[count + 1];
        int length = 0;
        for (Field field : schema.fields()) {
            expiry[field.number()] = content.expiresAt(field);
            if (field.type() == FieldType.VECTOR) {
                List<Bytes> vectors = content.vectors(field);
                values[field.number()] = vectors == null ? null : vectors.toArray(Bytes[]::new);
                continue;
            }
            List<Object> scalars = content.scalars(field);
            if (scalars == null) {
                continue;
            }
            Object value = convert(field, scalars);
            values[field.number()] = value;
            length += field.type() == FieldType.TEXT ? ((String[]) value).length : 0;
            if (field.has(FieldOption.SORTABLE) && !scalars.isEmpty() && scalars.get(0) instanceof String first) {
                sortKeys = sortKeys == null ? new String[count] : sortKeys;
                sortKeys[field.number()] =
                        field.has(FieldOption.UNF) || schema.isOnJson() ? first : field.normalize(first);
            }
        }
        expiry[count] = content.lastFieldExpiresAt();
        boolean fieldsExpire = Arrays.stream(expiry).anyMatch(time -> time != Document.NEVER);
        return new Document(
                key,
                slot,
                values,
                sortKeys,
                language(content),
                score(content),
                length,
                expiresAt,
                fieldsExpire ? expiry : null);
    }

    private Object convert(Field field, List<Object> scalars) {
        if (field.type() == FieldType.NUMERIC) {
            return scalars.stream().mapToDouble(number -> (Double) number + 0.0).toArray(); // The sum turns -0 into 0.
        }
        if (field.type() == FieldType.GEO) {
            return scalars.stream()
                    .flatMapToDouble(text -> coordinates((String) text))
                    .toArray();
        }
        List<String> words = new ArrayList<>();
        for (Object text : scalars) {
            if (field.type() == FieldType.TAG) {
                addTags(field, (String) text, words);
            } else {
                addWords(field, (String) text, words);
            }
        }
        return words.toArray(String[]::new);
    }

    private void addWords(Field field, String text, List<String> words) {
        if (!words.isEmpty()) {
            words.add(Document.BOUNDARY);
        }
        if (text.isEmpty() && field.has(FieldOption.INDEXEMPTY)) {
            words.add("");
        }
        for (Tokenizer tokenizer = new Tokenizer(text); tokenizer.next(); ) {
            if (!schema.stopWords().contains(tokenizer.word())) {
                words.add(tokenizer.word());
            }
        }
    }

    private static void addTags(Field field, String text, List<String> tags) {
        for (int start = 0, end; start <= text.length(); start = end + 1) {
            end = field.separator().isEmpty() ? -1 : text.indexOf(field.separator(), start);
            end = end < 0 ? text.length() : end;
            String tag = text.substring(start, end).strip();
            if (!tag.isEmpty() || field.has(FieldOption.INDEXEMPTY)) {
                tags.add(field.normalize(tag));
            }
        }
    }

    private static DoubleStream coordinates(String text) {
        GeoPoint point = GeoPoint.parse(text);
        if (point == null) {
            throw new CommandException("Invalid geo coordinates: '" + Text.excerpt(text) + "'");
        }
        return DoubleStream.of(point.longitude(), point.latitude());
    }

    private Language language(Content content) {
        String name = text(content, languageField);
        return requireNonNullElse(name == null ? null : Language.find(name), schema.language());
    }

    private float score(Content content) {
        Double own = Values.toNumber(text(content, scoreField));
        return (float) (own == null ? schema.score() : own);
    }

    private int addFilterProperty(String name) {
        filterProperties.add(name);
        filterLocations.add(schema.locate(name));
        return filterProperties.size() - 1;
    }

    private @Nullable Location locate(@Nullable String name) {
        return name == null ? null : schema.locate(name);
    }

    private static @Nullable String text(Content content, @Nullable Location location) {
        return location == null ? null : content.text(location, false);
    }
}
