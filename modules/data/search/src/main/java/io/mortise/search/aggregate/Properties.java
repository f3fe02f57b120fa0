package io.mortise.search.aggregate;

import io.mortise.api.command.CommandException;
import io.mortise.search.expression.Values;
import io.mortise.search.index.Document;
import io.mortise.search.match.Search;
import io.mortise.search.schema.Content;
import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldOption;
import io.mortise.search.schema.FieldType;
import io.mortise.search.schema.Location;
import io.mortise.search.schema.Schema;
import io.mortise.search.text.Text;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The names of a row's values at one point of the pipeline. A row is an array, and each name has a slot in it. Until the
 * first {@code GROUPBY}, a name that is used for the first time may add a value to those that are taken from each document.
 */
final class Properties {

    /** The slot of a KNN query's distance. It is the first, because that query is the root. */
    static final int KNN_SLOT = 0;

    /** @param isOptional whether a row leaves the property out when it has no value, in place of showing null */
    record Column(int slot, boolean isOptional) {}

    private record Known(int slot, Function<Document, @Nullable Object> value) {}

    private record Stored(int slot, Location location, boolean isNumeric) {}

    private final Search search;
    private final Schema schema;
    private final List<Known> known = new ArrayList<>();
    private final List<Stored> stored = new ArrayList<>();
    private Map<String, Column> columns = new LinkedHashMap<>();
    private int width;
    private int slotOfAll = -1;
    private boolean isGrouped;

    Properties(Search search) {
        this.search = search;
        this.schema = search.schema();
        search.distanceNames().forEach(name -> addKnown(name, document -> search.distance(name, document)));
    }

    static String withoutAt(String name) {
        return name.startsWith("@") ? name.substring(1) : name;
    }

    int width() {
        return width;
    }

    void addScores() {
        addKnown("__score", search::score);
    }

    void loadAll() {
        requireDocuments();
        slotOfAll = width++;
    }

    void load(String name, String alias) {
        requireDocuments();
        Field field = schema.field(name);
        Location location = schema.locate(name);
        if (name.equals("__key")) {
            addKnown(alias, document -> Text.decode(document.key()));
        } else if (!search.distanceNames().contains(name) && !(name.equals(alias) && columns.containsKey(alias))) {
            int slot = add(alias, true);
            if (location != null) {
                stored.add(new Stored(slot, location, field != null && field.type() == FieldType.NUMERIC));
            }
        }
    }

    /** The slot of a property for an expression, which sees what has been loaded, and the sortable fields. */
    int loaded(String name) {
        Field field = schema.field(name);
        boolean isAvailable =
                (field != null && field.has(FieldOption.SORTABLE)) || (slotOfAll >= 0 && !schema.isOnJson());
        return slot(name, isAvailable, "pipeline");
    }

    /** The slot of a property for {@code GROUPBY}, {@code REDUCE} or {@code SORTBY}, which load any field of the schema. */
    int loading(String name) {
        return slot(
                name,
                schema.field(name) != null || name.equals("__key") || (slotOfAll >= 0 && !schema.isOnJson()),
                "schema");
    }

    int add(String name, boolean isOptional) {
        columns.put(name, new Column(width, isOptional));
        return width++;
    }

    /** Forgets all names, since the rows are now groups. */
    void startGroups() {
        columns = new LinkedHashMap<>();
        isGrouped = true;
    }

    /** Returns null if the document's key has changed, and no longer matches. */
    @Nullable
    Object @Nullable [] rowOf(Document found) {
        @Nullable Object[] row = new Object[width];
        Document document = found;
        if (slotOfAll >= 0 || !stored.isEmpty()) {
            Search.Loaded<Long> loaded = search.load(found, content -> fill(row, content));
            if (loaded == null) {
                return null;
            }
            document = loaded.document();
            search.budget().hold(loaded.content());
        }
        for (Known property : known) {
            row[property.slot()] = property.value().apply(document);
        }
        search.budget().hold(32 + 28L * width);
        return row;
    }

    /** The row's names and values in turn, as the client gets them. */
    List<@Nullable Object> shown(@Nullable Object[] row) {
        List<@Nullable Object> pairs = new ArrayList<>();
        columns.forEach((name, column) -> {
            if (row[column.slot()] != null || !column.isOptional()) {
                pairs.add(name);
                pairs.add(row[column.slot()]);
            }
        });
        if (!isGrouped && slotOfAll >= 0 && row[slotOfAll] instanceof Map<?, ?> all) {
            all.forEach((name, value) -> {
                if (!columns.containsKey(String.valueOf(name))) {
                    pairs.add(name);
                    pairs.add(value);
                }
            });
        }
        search.budget().hold(48 + 4L * pairs.size());
        return pairs;
    }

    /** Returns about how many bytes were read. */
    private long fill(@Nullable Object[] row, Content content) {
        long bytes = 0;
        for (Stored property : stored) {
            String text = content.text(property.location(), search.options().returnsAllMatches());
            Double number = property.isNumeric() ? Values.toNumber(text) : null;
            row[property.slot()] = number != null ? number : text;
            bytes += Values.weight(text);
        }
        if (slotOfAll >= 0) {
            Map<String, String> all = new LinkedHashMap<>();
            content.forEach(search.options().returnsAllMatches(), all::put);
            row[slotOfAll] = all;
            bytes += all.values().stream()
                    .mapToLong(value -> 100 + Values.weight(value))
                    .sum();
        }
        return bytes;
    }

    private int slot(String name, boolean isAvailable, String place) {
        if (!columns.containsKey(name) && isAvailable && !isGrouped) {
            Field field = schema.field(name);
            if (field != null && Document.hasSortValue(field)) {
                addKnown(name, document -> document.sortValue(field));
            } else {
                load(name, name);
            }
        }
        Column column = columns.get(name);
        if (column == null) {
            throw new CommandException("Property `" + Text.excerpt(name) + "` not loaded nor in " + place);
        }
        return column.slot();
    }

    private void addKnown(String name, Function<Document, @Nullable Object> value) {
        known.add(new Known(add(name, true), value));
    }

    private void requireDocuments() {
        if (isGrouped) {
            throw new CommandException("LOAD cannot be applied after projectors or reducers");
        }
    }
}
