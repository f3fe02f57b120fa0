package io.mortise.search;

import static java.util.Objects.requireNonNull;

import io.mortise.api.command.Call;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.search.index.SearchIndex;
import io.mortise.search.schema.Field;
import io.mortise.search.schema.FieldOption;
import io.mortise.search.schema.FieldType;
import io.mortise.search.schema.Schema;
import io.mortise.search.schema.VectorOptions;
import io.mortise.search.text.Text;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One {@code FT.INFO}. In a cluster its counts are the sums of all shards, but the cursors are this node's. */
final class IndexInfo implements IndexQuery {

    private static final double MEGABYTE = 1 << 20;

    private final Call call;
    private final LiveIndex index;

    IndexInfo(QueryContext context) {
        this.call = context.call();
        this.index = context.index();
    }

    /** What {@link #part} says of one shard. */
    private record Status(
            long documents,
            long bytes,
            long failures,
            boolean isBuilding,
            double progress,
            @Nullable String buildError,
            SearchIndex.@Nullable Failure lastFailure) {

        static Status of(List<?> part) {
            return new Status(
                    (long) number(part, 0),
                    (long) number(part, 1),
                    (long) number(part, 2),
                    number(part, 3) != 0,
                    number(part, 4),
                    (String) part.get(5),
                    part.get(6) instanceof String key
                            ? new SearchIndex.Failure(Text.encode(key), (String) requireNonNull(part.get(7)))
                            : null);
        }

        private static double number(List<?> part, int position) {
            return (Double) part.get(position);
        }
    }

    /** A field's options. RESP2 has its flags after the pairs, and RESP3 has them under {@code flags}. */
    private record Attribute(Map<String, Object> pairs, List<String> flags) {}

    @Override
    public List<?> part() {
        SearchIndex contents = index.contents();
        SearchIndex.Failure last = contents.lastFailure();
        return Arrays.<@Nullable Object>asList(
                (double) contents.size(),
                (double) contents.bytesUsed(),
                (double) contents.failures(),
                index.isBuilding() ? 1.0 : 0.0,
                index.progress(),
                index.failure(),
                last == null ? null : Text.decode(last.key()),
                last == null ? null : last.reason());
    }

    @Override
    public void combine(List<List<?>> parts, Reply reply) {
        List<Status> shards = parts.stream().map(Status::of).toList();
        long failures = shards.stream().mapToLong(Status::failures).sum();
        long cursors = index.cursors().size(call.now());
        Map<String, Object> info = map(
                "index_name",
                index.name(),
                "index_options",
                index.schema().flags(),
                "index_definition",
                definition(index.schema()),
                "attributes",
                index.schema().fields().stream().map(IndexInfo::attribute).toList(),
                "num_docs",
                shards.stream().mapToLong(Status::documents).sum(),
                "total_index_memory_sz_mb",
                shards.stream().mapToLong(Status::bytes).sum() / MEGABYTE,
                "hash_indexing_failures",
                failures,
                "indexing",
                shards.stream().anyMatch(Status::isBuilding) ? 1L : 0L,
                "percent_indexed",
                shards.stream().mapToDouble(Status::progress).min().orElse(1),
                "cursor_stats",
                map(
                        "global_idle",
                        cursors,
                        "global_total",
                        cursors,
                        "index_capacity",
                        (long) Cursors.CAPACITY,
                        "index_total",
                        cursors));
        if (index.schema().hasOwnStopWords()) {
            info.put(
                    "stopwords_list",
                    index.schema().stopWords().stream().sorted().toList());
        }
        SearchIndex.Failure shown = shards.stream()
                .flatMap(shard -> Stream.ofNullable(shard.lastFailure()))
                .filter(last -> call.server().users().mayRead(call, last.key()))
                .findFirst()
                .orElse(null);
        info.put(
                "Index Errors",
                map(
                        "indexing failures",
                        failures,
                        "last indexing error",
                        shown == null ? "N/A" : shown.reason(),
                        "last indexing error key",
                        shown == null ? "N/A" : Text.decode(shown.key()),
                        "background indexing status",
                        shards.stream()
                                .flatMap(shard -> Stream.ofNullable(shard.buildError()))
                                .findFirst()
                                .orElse("OK")));
        write(reply, info);
    }

    private static Map<String, Object> definition(Schema schema) {
        Map<String, Object> definition = map(
                "key_type",
                schema.isOnJson() ? "JSON" : "HASH",
                "prefixes",
                schema.prefixes().isEmpty()
                        ? List.of("")
                        : schema.prefixes().stream().map(Text::decode).toList());
        definition.compute("filter", (name, absent) -> schema.filter());
        definition.put("default_language", Text.lower(schema.language().name()));
        definition.compute("language_field", (name, absent) -> schema.languageField());
        definition.put("default_score", schema.score());
        definition.compute("score_field", (name, absent) -> schema.scoreField());
        definition.compute("payload_field", (name, absent) -> schema.payloadField());
        return definition;
    }

    private static Attribute attribute(Field field) {
        Map<String, Object> pairs = map(
                "identifier",
                field.location().text(),
                "attribute",
                field.name(),
                "type",
                field.type().name());
        VectorOptions vector = field.vector();
        if (field.type() == FieldType.TEXT) {
            pairs.put("WEIGHT", field.weight());
        } else if (field.type() == FieldType.TAG) {
            pairs.put("SEPARATOR", field.separator());
        } else if (vector != null) {
            pairs.putAll(map(
                    "algorithm",
                    vector.isGraph() ? "HNSW" : "FLAT",
                    "data_type",
                    vector.type().name(),
                    "dim",
                    (long) vector.space().dimensions(),
                    "distance_metric",
                    vector.metric()));
            if (vector.isGraph()) {
                pairs.putAll(map("M", (long) vector.m(), "ef_construction", (long) vector.efConstruction()));
            }
        }
        return new Attribute(
                pairs, field.options().stream().map(FieldOption::name).toList());
    }

    private static Map<String, Object> map(Object... namesAndValues) {
        Map<String, Object> map = new LinkedHashMap<>();
        for (int index = 0; index < namesAndValues.length; index += 2) {
            map.put((String) namesAndValues[index], namesAndValues[index + 1]);
        }
        return map;
    }

    private static void write(Reply reply, Object value) {
        if (value instanceof Attribute attribute) {
            Map<String, Object> withFlags = new LinkedHashMap<>(attribute.pairs());
            withFlags.put("flags", attribute.flags());
            Stream<Object> flat =
                    attribute.pairs().entrySet().stream().flatMap(pair -> Stream.of(pair.getKey(), pair.getValue()));
            write(
                    reply,
                    reply.protocol() == Protocol.RESP3
                            ? withFlags
                            : Stream.concat(flat, attribute.flags().stream()).toList());
        } else if (value instanceof Map<?, ?> map) {
            reply.map(map.size());
            map.forEach((name, inner) -> {
                write(reply, name);
                write(reply, inner);
            });
        } else if (value instanceof List<?> list) {
            reply.array(list.size());
            list.forEach(inner -> write(reply, inner));
        } else if (value instanceof Long number) {
            reply.integer(number);
        } else if (value instanceof Double number) {
            reply.decimal(number);
        } else {
            reply.bulk(Text.encode(value.toString()));
        }
    }
}
