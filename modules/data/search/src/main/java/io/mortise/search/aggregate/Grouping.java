package io.mortise.search.aggregate;

import io.mortise.search.match.QueryBudget;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Sorts rows into groups by some of their values. A row with a list joins the group of each of its elements. */
final class Grouping {

    private final int[] sources;
    private final QueryBudget budget;
    private final Map<List<@Nullable Object>, List<@Nullable Object[]>> groups = new LinkedHashMap<>();

    Grouping(int[] sources, QueryBudget budget) {
        this.sources = sources;
        this.budget = budget;
    }

    /** Returns a row for each group, with its key and then its reducers' results from the first slot on. */
    List<@Nullable Object[]> reduce(List<@Nullable Object[]> rows, List<Reducer> reducers, int firstSlot, int width) {
        rows.forEach(this::add);
        List<@Nullable Object[]> reduced = new ArrayList<>();
        groups.forEach((key, members) -> {
            @Nullable Object[] row = new Object[width];
            int slot = firstSlot;
            for (Object value : key) {
                row[slot++] = value;
            }
            for (Reducer reducer : reducers) {
                budget.hold(24L * members.size());
                row[slot++] = reducer.reduce(members);
            }
            budget.hold(32 + 4L * width);
            reduced.add(row);
        });
        return reduced;
    }

    /** Counts through the combinations of the lists' elements, as an odometer does. */
    private void add(@Nullable Object[] row) {
        int[] chosen = new int[sources.length];
        boolean carries = false;
        while (!carries) {
            List<@Nullable Object> key = new ArrayList<>(sources.length);
            carries = true;
            for (int index = 0; index < sources.length; index++) {
                Object value = row[sources[index]];
                if (value instanceof List<?> list) {
                    value = list.isEmpty() ? null : list.get(chosen[index]);
                    if (carries) {
                        carries = ++chosen[index] >= list.size();
                        chosen[index] = carries ? 0 : chosen[index];
                    }
                }
                key.add(value instanceof Double number ? (Object) (number + 0.0) : value); // The sum turns -0 into 0.
            }
            budget.hold(64 + 8L * sources.length);
            groups.computeIfAbsent(key, unused -> new ArrayList<>(2)).add(row);
        }
    }
}
