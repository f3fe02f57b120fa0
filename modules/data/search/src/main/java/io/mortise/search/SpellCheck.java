package io.mortise.search;

import static java.util.Objects.requireNonNull;

import io.mortise.api.command.CommandException;
import io.mortise.api.command.Protocol;
import io.mortise.api.command.Reply;
import io.mortise.search.index.InvertedIndex;
import io.mortise.search.match.QueryBudget;
import io.mortise.search.match.ShardScope;
import io.mortise.search.query.Query;
import io.mortise.search.schema.FieldType;
import io.mortise.search.text.ArgumentReader;
import io.mortise.search.text.Text;
import io.mortise.search.text.Words;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.roaringbitmap.RoaringBitmap;

/** One {@code FT.SPELLCHECK}. A correction's score is the share of the documents that have it. */
final class SpellCheck implements IndexQuery {

    private static final int MAX_DISTANCE = 4;

    private final Set<String> included = new HashSet<>();
    private final Set<String> excluded = new HashSet<>();
    private final QueryContext context;
    private final Query query;
    private int distance = 1;

    SpellCheck(QueryContext context) {
        this.context = context;
        Catalog catalog = context.catalog();
        for (ArgumentReader reader = context.optionReader(); reader.hasNext(); ) {
            String option = reader.keyword();
            if (option.equals("DISTANCE")) {
                distance = reader.integer(1, MAX_DISTANCE);
            } else if (option.equals("TERMS")) {
                boolean includes = reader.accept("INCLUDE");
                if (!includes && !reader.accept("EXCLUDE")) {
                    throw reader.bad("Expected INCLUDE or EXCLUDE");
                }
                String dictionary = reader.text();
                if (!catalog.has(Entry.DICTIONARY, dictionary)) {
                    throw new CommandException("Dict does not exist: " + Text.excerpt(dictionary));
                }
                (includes ? included : excluded).addAll(catalog.get(Entry.DICTIONARY, dictionary));
            } else {
                context.options().read(option, reader);
            }
        }
        this.query = context.parseQuery();
        if (!context.call().server().users().mayReadAnyKey(context.call())) {
            throw new CommandException("NOPERM FT.SPELLCHECK needs permission to read all keys");
        }
    }

    /** The number of documents, and for each word that none of them has, how many have each of its corrections. */
    @Override
    public List<?> part() {
        QueryBudget budget = new QueryBudget(context.call(), context.options().timeoutMillis());
        ShardScope scope = context.scope();
        if (scope != null) {
            scope.narrow(); // Before the index is read and again within, as in Search.find.
        }
        return context.index().contents().read(budget::checkTime, index -> {
            RoaringBitmap counted = documentsInScope(index);
            return List.of((double) counted.getCardinality(), correct(index, counted, budget));
        });
    }

    @Override
    public void combine(List<List<?>> parts, Reply reply) {
        double documents = Math.max(
                1, parts.stream().mapToDouble(part -> (Double) part.get(0)).sum());
        List<Map<?, ?>> shards =
                parts.stream().<Map<?, ?>>map(part -> (Map<?, ?>) part.get(1)).toList();
        Map<String, Map<String, Double>> corrections = new LinkedHashMap<>();
        for (Object word : shards.get(0).keySet()) {
            if (shards.stream().allMatch(shard -> shard.containsKey(word))) {
                Map<String, Double> scores = new TreeMap<>();
                for (Map<?, ?> shard : shards) {
                    ((Map<?, ?>) requireNonNull(shard.get(word)))
                            .forEach((other, count) -> scores.merge((String) other, (Double) count, Double::sum));
                }
                scores.replaceAll((other, count) -> count / documents);
                corrections.put((String) word, scores);
            }
        }
        write(reply, corrections);
    }

    private static void write(Reply reply, Map<String, Map<String, Double>> corrections) {
        boolean asMaps = reply.protocol() == Protocol.RESP3;
        if (asMaps) {
            reply.map(1);
            reply.status("results");
            reply.map(corrections.size());
        } else {
            reply.array(corrections.size());
        }
        corrections.forEach((word, scores) -> {
            if (!asMaps) {
                reply.array(3);
                reply.bulk("TERM");
            }
            Replies.value(reply, word);
            reply.array(scores.size());
            scores.entrySet().stream()
                    .sorted(Map.Entry.<String, Double>comparingByValue().reversed())
                    .forEach(correction -> {
                        if (asMaps) {
                            reply.map(1);
                            Replies.value(reply, correction.getKey());
                            reply.decimal(correction.getValue());
                        } else {
                            Replies.value(reply, List.of(correction.getValue(), correction.getKey()));
                        }
                    });
        });
    }

    /** A shard counts only the documents of the slots that it answers for, so that one which is moving counts once. */
    private RoaringBitmap documentsInScope(InvertedIndex index) {
        ShardScope scope = context.scope();
        if (scope == null) {
            return index.all();
        }
        scope.narrow();
        return scope.coversAll(index.occupiedSlots())
                ? index.all()
                : RoaringBitmap.bitmapOf(index.all().stream()
                        .filter(id -> scope.covers(index.document(id)))
                        .toArray());
    }

    private Map<String, Map<String, Double>> correct(InvertedIndex index, RoaringBitmap counted, QueryBudget budget) {
        Map<String, Map<String, Double>> corrections = new LinkedHashMap<>();
        for (Query node : query.nodes().toList()) {
            if (node instanceof Query.Word word
                    && !excluded.contains(word.word())
                    && word.fields().stream()
                            .allMatch(field -> field.type() == FieldType.TEXT
                                    && index.terms(field).find(word.word()) == null)) {
                Predicate<String> isNear = other -> {
                    budget.step();
                    return Words.isWithin(word.word(), other, distance);
                };
                Map<String, RoaringBitmap> documents = new TreeMap<>();
                included.stream().filter(isNear).forEach(other -> documents.put(other, new RoaringBitmap()));
                word.fields()
                        .forEach(field -> index.terms(field)
                                .startingWith("")
                                .filter(term -> isNear.test(term.word()))
                                .forEach(term -> term.addTo(
                                        documents.computeIfAbsent(term.word(), unused -> new RoaringBitmap()))));
                Map<String, Double> counts = new TreeMap<>();
                documents.forEach(
                        (other, ids) -> counts.put(other, (double) RoaringBitmap.andCardinality(ids, counted)));
                corrections.put(word.word(), counts);
            }
        }
        return corrections;
    }
}
