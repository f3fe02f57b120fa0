package io.mortise.search;

import io.mortise.api.bytes.Doubles;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.search.expression.Values;
import io.mortise.search.index.Document;
import io.mortise.search.match.Search;
import io.mortise.search.match.TopK;
import io.mortise.search.schema.Content;
import io.mortise.search.schema.Field;
import io.mortise.search.schema.Location;
import io.mortise.search.schema.Schema;
import io.mortise.search.text.Text;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ranks the documents of one {@code FT.SEARCH}, reads the keys of one page of them, and writes the reply. */
final class SearchResults {

    /** After this many runs, a key that changes again is checked by itself, and left out if it no longer matches. */
    private static final int MAX_RUNS = 3;

    private final Search search;
    private final SearchRequest request;
    private final Schema schema;
    private final Map<String, @Nullable Location> locations = new HashMap<>();
    private int total;

    private record Hit(
            Document document,
            int place,
            double score,
            @Nullable Object sortValue) {}

    private record Stored(
            Map<String, String> fields, @Nullable String payload) {}

    private record Result(
            Hit hit, List<String> fields, @Nullable String payload) {}

    SearchResults(Search search, SearchRequest request) {
        this.search = search;
        this.request = request;
        this.schema = search.schema();
        String sortBy = request.sortBy;
        if (sortBy != null
                && schema.field(sortBy) == null
                && !search.distanceNames().contains(sortBy)) {
            throw new CommandException("Property `" + Text.excerpt(sortBy) + "` not loaded nor in schema");
        }
        if (request.returned != null) {
            request.returned.values().forEach(name -> locations.put(name, schema.locate(name)));
        }
    }

    void write(Reply reply) {
        List<Result> results = run();
        for (int runs = 1; runs < MAX_RUNS && search.sawChange(); runs++) {
            results = run();
        }
        if (reply.protocol() == Protocol.RESP3) {
            Replies.results(reply, total, results, result -> write(reply, result, true));
            return;
        }
        reply.array(1 + (long) results.size() * parts());
        reply.integer(total);
        results.forEach(result -> write(reply, result, false));
    }

    private List<Result> run() {
        long end = request.count == 0 ? 0 : (long) request.offset + request.count;
        List<Document> documents = search.find(request.sortBy == null || end == 0 ? end : Long.MAX_VALUE);
        total = search.total();
        Comparator<Hit> order = request.sortBy == null
                ? Comparator.comparingDouble(Hit::score).reversed()
                : (one, other) -> Values.compare(one.sortValue(), other.sortValue(), request.descending);
        TopK<Hit> best = new TopK<>(end, order.thenComparingInt(Hit::place));
        for (int place = 0; place < documents.size(); place++) {
            search.budget().step();
            Document document = documents.get(place);
            double score = request.sortBy == null || request.withScores ? search.score(document) : 0;
            best.add(new Hit(document, place, score, sortValue(document)));
        }
        List<Result> results = new ArrayList<>();
        best.sorted().stream().skip(request.offset).forEach(hit -> {
            Result result = load(hit);
            if (result == null) {
                total--;
            } else {
                results.add(result);
            }
        });
        return results;
    }

    private @Nullable Object sortValue(Document document) {
        if (request.sortBy == null) {
            return null;
        }
        Field field = schema.field(request.sortBy);
        if (field == null) {
            return search.distance(request.sortBy, document);
        }
        if (Document.hasSortValue(field)) {
            return document.sortValue(field);
        }
        Search.Loaded<Optional<String>> loaded =
                search.load(document, content -> Optional.ofNullable(content.text(field.location(), false)));
        return loaded == null ? null : loaded.content().orElse(null);
    }

    private @Nullable Result load(Hit hit) {
        if (!request.withContent && !request.withPayloads) {
            return new Result(hit, List.of(), null);
        }
        Search.Loaded<Stored> loaded = search.load(hit.document(), this::read);
        if (loaded == null) {
            return null;
        }
        List<String> fields = new ArrayList<>();
        Map<String, String> stored = loaded.content().fields();
        BiConsumer<String, String> add = (alias, name) -> {
            Double distance = search.distanceNames().contains(name) ? search.distance(name, loaded.document()) : null;
            String value = distance != null ? Text.format(distance) : stored.get(name);
            if (value != null) {
                search.budget().hold(Values.weight(value));
                fields.add(alias);
                fields.add(request.highlighter.apply(name, value, search));
            }
        };
        if (request.returned != null) {
            request.returned.forEach(add);
        } else {
            Stream.concat(search.distanceNames().stream(), stored.keySet().stream())
                    .distinct()
                    .forEach(name -> add.accept(name, name));
        }
        return new Result(hit, fields, loaded.content().payload());
    }

    private Stored read(Content content) {
        boolean allMatches = search.options().returnsAllMatches();
        Map<String, String> fields = new LinkedHashMap<>();
        String payloadField = schema.payloadField();
        if (request.returned == null) {
            Field sorted = request.sortBy == null ? null : schema.field(request.sortBy);
            if (sorted != null) {
                fields.compute(sorted.name(), (name, absent) -> content.text(sorted.location(), allMatches));
            }
            content.forEach(allMatches, fields::put);
            fields.keySet().removeIf(name -> name.equals(payloadField));
        }
        locations.forEach((name, location) ->
                fields.compute(name, (unused, absent) -> location == null ? null : content.text(location, allMatches)));
        Location payload = payloadField == null ? null : schema.locate(payloadField);
        return new Stored(fields, payload == null ? null : content.text(payload, false));
    }

    private int parts() {
        return 1
                + (request.withScores ? 1 : 0)
                + (request.withPayloads ? 1 : 0)
                + (request.withSortKeys ? 1 : 0)
                + (request.withContent ? 1 : 0);
    }

    private void write(Reply reply, Result result, boolean asMap) {
        Consumer<String> label = asMap ? reply::status : name -> {};
        if (asMap) {
            reply.map(parts() + 1L);
        }
        label.accept("id");
        reply.bulk(result.hit().document().key());
        if (request.withScores) {
            label.accept("score");
            reply.decimal(result.hit().score());
        }
        if (request.withPayloads) {
            label.accept("payload");
            Replies.value(reply, result.payload());
        }
        if (request.withSortKeys) {
            label.accept("sortkey");
            Object value = result.hit().sortValue();
            Replies.value(
                    reply,
                    value instanceof Double number ? "#" + Doubles.format(number) : value == null ? null : "$" + value);
        }
        if (request.withContent) {
            label.accept("extra_attributes");
            Replies.pairs(reply, result.fields());
        }
        if (asMap) {
            reply.status("values");
            reply.array(0);
        }
    }
}
