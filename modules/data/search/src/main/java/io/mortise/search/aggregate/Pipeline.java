package io.mortise.search.aggregate;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.search.expression.Expression;
import io.mortise.search.expression.ExpressionParser;
import io.mortise.search.expression.Values;
import io.mortise.search.index.Document;
import io.mortise.search.match.Search;
import io.mortise.search.match.ShardScope;
import io.mortise.search.query.Query;
import io.mortise.search.text.ArgumentReader;
import io.mortise.search.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The steps of one aggregation. They are read first and bound later, because the parameters that they use come after them in
 * the request.
 */
public final class Pipeline {

    private static final int MAX_STEPS = 1024;

    /** How many rows Redis keeps after a {@code SORTBY} that has neither {@code MAX} nor {@code LIMIT}. */
    private static final int DEFAULT_SORTED_ROWS = 10;

    private final List<Step> steps = new ArrayList<>();
    private int total;

    /** @param rows each has its names and values in turn */
    public record Result(int total, List<List<@Nullable Object>> rows) {}

    private interface Step {
        /** Resolves the step's names, and returns what it does to the rows. */
        UnaryOperator<List<@Nullable Object[]>> bind(Properties properties, Search search);
    }

    /** A step that looks at one row at a time. */
    private interface RowStep extends Step {}

    /** Reads the step whose name has just been read. Returns false if there is no such step. */
    public boolean read(String name, ArgumentReader reader) {
        switch (name) {
            case "ADDSCORES" -> steps.add(0, declaring(Properties::addScores));
            case "LOAD" -> readLoad(reader);
            case "APPLY" -> readApply(reader);
            case "FILTER" -> readFilter(reader.text());
            case "GROUPBY" -> readGroup(reader);
            case "SORTBY" -> arrangement(step -> step.keys.isEmpty()).readSort(reader);
            case "LIMIT" -> readLimit(reader);
            default -> {
                return false;
            }
        }
        if (steps.size() > MAX_STEPS) {
            throw new CommandException("The aggregation has more than " + MAX_STEPS + " steps");
        }
        return true;
    }

    public Result run(Search search) {
        Bound bound = new Bound(search);
        return bound.finish(bound.load(), 0);
    }

    /**
     * Runs the steps that need no other shard's rows: those that take one row at a time, and then a {@code SORTBY} or {@code LIMIT},
     * which keeps the rows up to the end of its range. Returns the total and the rows.
     */
    public List<?> runOnShard(Search search) {
        Bound bound = new Bound(search);
        int end = stepsOnShard(search);
        if (search.nearest() == null && end < steps.size() && steps.get(end) instanceof Arrangement range) {
            range.keepsSkippedRows = true;
            end++;
        }
        List<@Nullable Object[]> rows = bound.apply(bound.load(), 0, end);
        return List.of((double) total, rows.stream().map(Arrays::asList).toList());
    }

    /** Runs the other steps on what {@link #runOnShard} has returned. */
    public Result combine(Search search, List<List<?>> parts) {
        Bound bound = new Bound(search);
        total = (int) parts.stream().mapToDouble(part -> (Double) part.get(0)).sum();
        List<@Nullable Object[]> rows = new ArrayList<>();
        parts.forEach(part -> ((List<?>) part.get(1)).forEach(row -> rows.add(((List<?>) row).toArray())));
        Query.Nearest nearest = search.nearest();
        if (nearest != null) {
            total = Math.min(total, nearest.count());
            rows.sort((one, other) -> Values.compare(one[Properties.KNN_SLOT], other[Properties.KNN_SLOT], false));
            rows.subList(Math.min(rows.size(), nearest.count()), rows.size()).clear();
        }
        return bound.finish(rows, stepsOnShard(search));
    }

    /** The steps of a KNN query apply to the nearest rows of all shards, so a shard can run none. */
    private int stepsOnShard(Search search) {
        return search.nearest() != null
                ? 0
                : (int) steps.stream()
                        .takeWhile(step -> step instanceof RowStep)
                        .count();
    }

    /** A {@code LIMIT} that only {@code LOAD} precedes spares reading the other keys. */
    private long documentsNeeded() {
        Step first = steps.stream()
                .filter(step -> !(step instanceof Declaration))
                .findFirst()
                .orElse(null);
        return first instanceof Arrangement limit && limit.keys.isEmpty()
                ? (long) limit.offset + limit.count
                : Long.MAX_VALUE;
    }

    private static Step declaring(Consumer<Properties> action) {
        return new Declaration(action);
    }

    private void readLoad(ArgumentReader reader) {
        if (reader.accept("*")) {
            steps.add(declaring(Properties::loadAll));
            return;
        }
        Map<String, String> namesByAlias = new LinkedHashMap<>();
        for (ArgumentReader names = reader.group(); names.hasNext(); ) {
            String name = Properties.withoutAt(names.text());
            namesByAlias.put(names.accept("AS") ? names.text() : name, name);
        }
        steps.add(declaring(properties -> namesByAlias.forEach((alias, name) -> properties.load(name, alias))));
    }

    private void readApply(ArgumentReader reader) {
        String text = reader.text();
        String alias = reader.accept("AS") ? reader.text() : text;
        steps.add((RowStep) (properties, search) -> {
            Expression expression = ExpressionParser.parse(
                    text, properties::loaded, search.options().parameters(), search.budget()::checkTime);
            int slot = properties.add(alias, false);
            return rows -> {
                for (@Nullable Object[] row : rows) {
                    search.budget().step();
                    row[slot] = expression.evaluate(row);
                    search.budget().hold(Values.weight(row[slot]));
                }
                return rows;
            };
        });
    }

    private void readFilter(String text) {
        steps.add((RowStep) (properties, search) -> {
            Expression expression = ExpressionParser.parse(
                    text, properties::loaded, search.options().parameters(), search.budget()::checkTime);
            return rows -> {
                List<@Nullable Object[]> kept = rows.stream()
                        .filter(row -> {
                            search.budget().step();
                            return Values.isTrue(expression.evaluate(row));
                        })
                        .toList();
                total -= rows.size() - kept.size();
                return kept;
            };
        });
    }

    private void readGroup(ArgumentReader reader) {
        List<String> keys =
                reader.group().texts().stream().map(Properties::withoutAt).toList();
        Map<String, Function<Properties, Reducer>> reducers = new LinkedHashMap<>();
        while (reader.accept("REDUCE")) {
            String name = reader.keyword();
            List<String> arguments = reader.group().texts();
            String generated = "__generated_alias"
                    + Text.lower(
                            name + arguments.stream().map(Properties::withoutAt).collect(Collectors.joining(",")));
            String alias = reader.accept("AS") ? reader.text() : generated;
            List<Bytes> encoded = arguments.stream().map(Text::encode).toList();
            if (keys.contains(alias)
                    || reducers.put(alias, properties -> Reducer.parse(name, new ArgumentReader(encoded), properties))
                            != null) {
                throw new CommandException("Property `" + Text.excerpt(alias) + "` specified more than once");
            }
        }
        steps.add((properties, search) -> {
            int[] sources = keys.stream().mapToInt(properties::loading).toArray();
            List<Reducer> bound = reducers.values().stream()
                    .map(reducer -> reducer.apply(properties))
                    .toList();
            properties.startGroups();
            int firstSlot = properties.width();
            Stream.concat(keys.stream(), reducers.keySet().stream()).forEach(name -> properties.add(name, false));
            return rows -> {
                List<@Nullable Object[]> reduced =
                        new Grouping(sources, search.budget()).reduce(rows, bound, firstSlot, properties.width());
                total = reduced.size();
                return reduced;
            };
        });
    }

    private void readLimit(ArgumentReader reader) {
        steps.forEach(step -> {
            if (step instanceof Arrangement earlier) {
                earlier.isLimited = true;
            }
        });
        Arrangement limit = arrangement(step -> true);
        limit.offset = reader.count();
        limit.count = reader.count();
        limit.isLimited = true;
    }

    /** A {@code SORTBY} and a {@code LIMIT} next to each other are one step, in either order. */
    private Arrangement arrangement(Predicate<Arrangement> canJoin) {
        if (!steps.isEmpty() && steps.get(steps.size() - 1) instanceof Arrangement last && canJoin.test(last)) {
            return last;
        }
        Arrangement added = new Arrangement();
        steps.add(added);
        return added;
    }

    /** The steps, bound to one search. */
    private final class Bound {
        private final Search search;
        private final Properties properties;
        private final List<UnaryOperator<List<@Nullable Object[]>>> stages = new ArrayList<>();

        Bound(Search search) {
            this.search = search;
            this.properties = new Properties(search);
            for (Step step : steps) {
                stages.add(step.bind(properties, search));
            }
        }

        /** Finds the documents, and makes their rows. */
        List<@Nullable Object[]> load() {
            long needed = documentsNeeded();
            List<Document> documents = search.find(needed);
            total = search.total();
            List<Document> sources = new ArrayList<>();
            List<@Nullable Object[]> rows = new ArrayList<>();
            for (int index = 0; index < documents.size() && rows.size() < needed; index++) {
                @Nullable Object[] row = properties.rowOf(documents.get(index));
                if (row != null) {
                    sources.add(documents.get(index));
                    rows.add(row);
                } else {
                    total--;
                }
            }
            ShardScope scope = search.scope();
            if (scope == null || !scope.hasLostKey() || needed < search.total() || search.nearest() != null) {
                return rows;
            }
            // Starting over could go on for as long as slots are moving, so the rows of the other slots are kept.
            scope.narrow();
            List<@Nullable Object[]> kept = IntStream.range(0, rows.size())
                    .filter(index -> scope.covers(sources.get(index)))
                    .mapToObj(rows::get)
                    .toList();
            total = kept.size();
            return kept;
        }

        List<@Nullable Object[]> apply(List<@Nullable Object[]> input, int firstStep, int end) {
            List<@Nullable Object[]> rows = input;
            for (UnaryOperator<List<@Nullable Object[]>> stage : stages.subList(firstStep, end)) {
                search.budget().checkTime();
                rows = stage.apply(rows);
            }
            return rows;
        }

        Result finish(List<@Nullable Object[]> input, int firstStep) {
            List<@Nullable Object[]> rows = apply(input, firstStep, stages.size());
            return new Result(total, rows.stream().map(properties::shown).toList());
        }
    }

    /** A step that only adds properties. */
    private record Declaration(Consumer<Properties> action) implements RowStep {
        @Override
        public UnaryOperator<List<@Nullable Object[]>> bind(Properties properties, Search search) {
            action.accept(properties);
            return rows -> rows;
        }
    }

    private record SortKey(String name, boolean descending) {}

    /** Sorts the rows, and keeps a range of them. */
    private static final class Arrangement implements Step {
        private final List<SortKey> keys = new ArrayList<>();
        private int offset;
        private int count = Integer.MAX_VALUE;
        private boolean isLimited;
        private boolean keepsSkippedRows;

        void readSort(ArgumentReader reader) {
            for (ArgumentReader names = reader.group(); names.hasNext(); ) {
                keys.add(new SortKey(Properties.withoutAt(names.text()), !names.accept("ASC") && names.accept("DESC")));
            }
            int most = reader.accept("MAX") ? reader.count() : 0;
            if (most > 0) {
                count = most;
                isLimited = true;
            }
        }

        @Override
        public UnaryOperator<List<@Nullable Object[]>> bind(Properties properties, Search search) {
            int[] slots = keys.stream()
                    .mapToInt(key -> properties.loading(key.name()))
                    .toArray();
            Comparator<@Nullable Object[]> order = (one, other) -> {
                search.budget().step();
                int result = 0;
                for (int key = 0; key < slots.length && result == 0; key++) {
                    result = Values.compare(
                            one[slots[key]], other[slots[key]], keys.get(key).descending());
                }
                return result;
            };
            return rows -> (slots.length == 0 ? rows.stream() : rows.stream().sorted(order))
                    .limit((long) offset + (isLimited ? count : DEFAULT_SORTED_ROWS))
                    .skip(keepsSkippedRows ? 0 : offset)
                    .toList();
        }
    }
}
