package io.mortise.search.match;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.session.Users;
import io.mortise.search.index.Document;
import io.mortise.search.index.InvertedIndex;
import io.mortise.search.index.SearchIndex;
import io.mortise.search.query.Query;
import io.mortise.search.query.QueryOptions;
import io.mortise.search.query.Scorer;
import io.mortise.search.schema.Content;
import io.mortise.search.schema.Field;
import io.mortise.search.schema.Schema;
import io.mortise.search.text.Text;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/**
 * One run of a query for one client. It first finds the documents, in a state of the index that does not change meanwhile.
 * It then reads their keys one at a time, while other clients go on writing.
 */
public final class Search {

    private final Call call;
    private final SearchIndex index;
    private final Query query;
    private final QueryOptions options;
    private final Function<String, Set<String>> synonyms;
    private final @Nullable ShardScope scope;
    private final QueryBudget budget;
    private final Map<String, VectorQuery> distances = new LinkedHashMap<>();
    private @Nullable Matcher matcher;
    private boolean isTextual;
    private int total;
    private boolean sawChange;

    /** What was read from a key, with the document that agrees with it. */
    public record Loaded<T>(Document document, T content) {}

    /** @param scope null unless a shard answers another node */
    public Search(
            Call call,
            SearchIndex index,
            Query query,
            QueryOptions options,
            Function<String, Set<String>> synonyms,
            @Nullable ShardScope scope) {
        this.scope = scope;
        this.call = call;
        this.index = index;
        this.query = query;
        this.options = options;
        this.synonyms = synonyms;
        this.budget = new QueryBudget(call, options.timeoutMillis());
        query.nodes().forEach(node -> {
            if (node instanceof Query.Nearest nearest) {
                addDistance(nearest.alias(), nearest.field(), nearest.vector());
            } else if (node instanceof Query.VectorRange range && range.alias() != null) {
                addDistance(range.alias(), range.field(), range.vector());
            }
        });
    }

    public Schema schema() {
        return index.schema();
    }

    public QueryOptions options() {
        return options;
    }

    public QueryBudget budget() {
        return budget;
    }

    public @Nullable ShardScope scope() {
        return scope;
    }

    /** Returns null unless the query is a KNN query. */
    public Query.@Nullable Nearest nearest() {
        return query instanceof Query.Nearest nearest ? nearest : null;
    }

    /**
     * Finds the matching documents that the user may read. A KNN query gives the nearest first.
     *
     * @param most how many are needed if all have the same score
     */
    public List<Document> find(long most) {
        sawChange = false;
        narrowScope(); // The index will have every key of a slot that has arrived by now...
        return index.read(budget::checkTime, inverted -> {
            narrowScope(); // ...and that has not begun to leave by now.
            return find(new Context(inverted, budget), most);
        });
    }

    /** How many documents the last {@link #find} matched. */
    public int total() {
        return total;
    }

    /** Whether a key has changed between the last {@link #find} and a {@link #load}. */
    public boolean sawChange() {
        return sawChange;
    }

    /** A query without words scores each document by its own factor. */
    public double score(Document document) {
        if (!isTextual || options.scorer() == Scorer.DOCSCORE) {
            return document.score();
        }
        return requireNonNull(matcher).score(document) * (options.scorer() == Scorer.DISMAX ? 1 : document.score());
    }

    /** Whether the query looks for that word in the field. */
    public boolean wants(Field field, String word) {
        return requireNonNull(matcher).wants(field, word);
    }

    /** The names of the properties that hold a distance from one of the query's vectors. */
    public Set<String> distanceNames() {
        return distances.keySet();
    }

    /** Returns null if the document has no vector. */
    public @Nullable Double distance(String name, Document document) {
        double distance = requireNonNull(distances.get(name)).distanceTo(document);
        return Double.isNaN(distance) ? null : distance;
    }

    /** Reads a document's key. Returns null if the key has changed since it was found, and no longer matches. */
    public <T> @Nullable Loaded<T> load(Document found, Function<Content, T> reader) {
        budget.step();
        Keyspace keyspace = call.keyspace();
        Loaded<T> loaded = keyspace.<@Nullable Loaded<T>>withKey(found.key(), key -> {
            Content content = schema().open(keyspace, key);
            Document newest = index.newest(found.key());
            Document live = newest == null ? null : newest.at(call.now());
            return content == null || live == null ? null : new Loaded<>(live, reader.apply(content));
        });
        if (loaded != null && loaded.document().isSameAs(found)) {
            return loaded;
        }
        sawChange = true;
        if (loaded == null && scope != null) {
            scope.noteMissing(found);
        }
        return loaded != null && stillMatches(loaded.document()) ? loaded : null;
    }

    private List<Document> find(Context context, long most) {
        InvertedIndex inverted = context.index();
        Matcher bound = new QueryPlanner(context, options, synonyms).bind(query);
        matcher = bound;
        isTextual = bound.isTextual();
        RoaringBitmap ids = bound.select();
        Map<Integer, Document> partlyExpired = new HashMap<>();
        for (Document overdue : inverted.overdue(call.now())) {
            Document rest = overdue.at(call.now());
            ids.remove(overdue.id());
            if (rest != null && bound.matches(rest)) {
                ids.add(rest.id());
                partlyExpired.put(rest.id(), rest);
            }
        }
        ids = permitted(context, ids);
        IntFunction<Document> documents = id ->
                partlyExpired.isEmpty() ? inverted.document(id) : partlyExpired.getOrDefault(id, inverted.document(id));
        if (query instanceof Query.Nearest nearest) {
            List<Document> found = requireNonNull(distances.get(nearest.alias()))
                    .nearest(context, ids, documents, nearest.count(), nearest.breadth());
            total = found.size();
            return found;
        }
        total = ids.getCardinality();
        boolean isRanked = most > 0 && (isTextual || schema().scoreField() != null);
        List<Document> found = new ArrayList<>();
        for (IntIterator each = ids.getIntIterator(); each.hasNext() && (isRanked || found.size() < most); ) {
            budget.hold(8);
            found.add(documents.apply(each.next()));
        }
        return found;
    }

    private void narrowScope() {
        if (scope != null) {
            scope.narrow();
        }
    }

    private RoaringBitmap permitted(Context context, RoaringBitmap ids) {
        Set<Bytes> keys = options.keys();
        RoaringBitmap listed = keys == null ? ids : context.filter(ids, document -> keys.contains(document.key()));
        if (scope != null) {
            return scope.coversAll(context.index().occupiedSlots()) ? listed : context.filter(listed, scope::covers);
        }
        Users users = call.server().users();
        return users.mayReadAnyKey(call)
                ? listed
                : context.filter(listed, document -> users.mayRead(call, document.key()));
    }

    /** The first matcher knows only the terms of its time, so the document gets an index and a matcher of its own. */
    private boolean stillMatches(Document document) {
        Context alone = new Context(InvertedIndex.of(schema(), document), budget);
        return new QueryPlanner(alone, options, synonyms).bind(query).matches(document)
                && (!(query instanceof Query.Nearest nearest) || distance(nearest.alias(), document) != null);
    }

    private void addDistance(String name, Field field, Bytes vector) {
        if (schema().field(name) != null || distances.put(name, new VectorQuery(field, vector)) != null) {
            throw new CommandException(
                    "Property `" + Text.excerpt(name) + "` already exists in schema or in the query");
        }
    }
}
