package io.mortise.search;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.bytes.Doubles;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.search.expression.Values;
import io.mortise.search.index.Document;
import io.mortise.search.match.Search;
import io.mortise.search.match.TopK;
import io.mortise.search.query.Query;
import io.mortise.search.schema.Content;
import io.mortise.search.schema.Field;
import io.mortise.search.schema.Location;
import io.mortise.search.schema.Schema;
import io.mortise.search.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Ranks the documents of one {@code FT.SEARCH}, reads the keys of one page of them, and writes the reply. */
final class SearchResults implements IndexQuery {

    /** After this many runs, a key that changes again is checked by itself, and left out if it no longer matches. */
    private static final int MAX_RUNS = 3;

    /** About how much memory a result takes besides its fields. */
    private static final int RESULT_BYTES = 128;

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

    /** @param distance that from a KNN query's vector, or 0 */
    private record Result(
            Bytes key,
            double score,
            @Nullable Object sortValue,
            double distance,
            List<?> fields,
            @Nullable String payload) {

        static Result decode(List<?> values) {
            return new Result(
                    Text.encode((String) values.get(0)),
                    (Double) values.get(1),
                    values.get(2),
                    (Double) values.get(3),
                    (List<?>) values.get(4),
                    (String) values.get(5));
        }

        List<?> encode() {
            return Arrays.<@Nullable Object>asList(Text.decode(key), score, sortValue, distance, fields, payload);
        }
    }

    SearchResults(QueryContext context) {
        this.request = new SearchRequest(context.optionReader(), context.options());
        this.search = context.newSearch(context.parseQuery());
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

    @Override
    public void answer(Reply reply) {
        write(reply, find(request.offset, end()));
    }

    /**
     * The total, and the results up to the end of the page. Of a KNN query it has all results, since the page is cut from the
     * nearest of all shards.
     */
    @Override
    public List<?> part() {
        List<Result> results = find(0, search.nearest() == null || end() == 0 ? end() : Long.MAX_VALUE);
        return List.of((double) total, results.stream().map(Result::encode).toList());
    }

    @Override
    public void combine(List<List<?>> parts, Reply reply) {
        total = (int) parts.stream().mapToDouble(part -> (Double) part.get(0)).sum();
        Stream<Result> results = parts.stream()
                .flatMap(part -> ((List<?>) part.get(1)).stream())
                .map(values -> Result.decode((List<?>) values));
        Query.Nearest nearest = search.nearest();
        if (nearest != null) {
            total = Math.min(total, nearest.count());
            results =
                    results.sorted(Comparator.comparingDouble(Result::distance)).limit(nearest.count());
        }
        write(
                reply,
                results.sorted(order(Result::score, Result::sortValue))
                        .skip(request.offset)
                        .limit(request.count)
                        .toList());
    }

    /** The rank after the last of the page. */
    private long end() {
        return request.count == 0 ? 0 : (long) request.offset + request.count;
    }

    private List<Result> find(int start, long end) {
        List<Result> results = run(start, end);
        for (int runs = 1; runs < MAX_RUNS && search.sawChange(); runs++) {
            results = run(start, end);
        }
        return results;
    }

    private <T> Comparator<T> order(ToDoubleFunction<T> score, Function<T, @Nullable Object> sortValue) {
        return request.sortBy == null
                ? Comparator.comparingDouble(score).reversed()
                : (one, other) -> Values.compare(sortValue.apply(one), sortValue.apply(other), request.descending);
    }

    private void write(Reply reply, List<Result> results) {
        if (reply.protocol() == Protocol.RESP3) {
            Replies.results(reply, total, results, result -> write(reply, result, true));
            return;
        }
        reply.array(1 + (long) results.size() * parts());
        reply.integer(total);
        results.forEach(result -> write(reply, result, false));
    }

    private List<Result> run(int start, long end) {
        List<Document> documents = search.find(request.sortBy == null || end == 0 ? end : Long.MAX_VALUE);
        total = search.total();
        TopK<Hit> best = new TopK<>(end, order(Hit::score, Hit::sortValue).thenComparingInt(Hit::place));
        for (int place = 0; place < documents.size(); place++) {
            search.budget().step();
            Document document = documents.get(place);
            double score = request.sortBy == null || request.withScores ? search.score(document) : 0;
            best.add(new Hit(document, place, score, sortValue(document)));
        }
        List<Result> results = new ArrayList<>();
        best.sorted().stream().skip(start).forEach(hit -> {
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
            return resultOf(hit, List.of(), null);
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
        return resultOf(hit, fields, loaded.content().payload());
    }

    private Result resultOf(Hit hit, List<String> fields, @Nullable String payload) {
        search.budget().hold(RESULT_BYTES);
        Query.Nearest nearest = search.nearest();
        Double distance = nearest == null ? null : search.distance(nearest.alias(), hit.document());
        return new Result(
                hit.document().key(), hit.score(), hit.sortValue(), distance == null ? 0 : distance, fields, payload);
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
        reply.bulk(result.key());
        if (request.withScores) {
            label.accept("score");
            reply.decimal(result.score());
        }
        if (request.withPayloads) {
            label.accept("payload");
            Replies.value(reply, result.payload());
        }
        if (request.withSortKeys) {
            label.accept("sortkey");
            Object value = result.sortValue();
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
