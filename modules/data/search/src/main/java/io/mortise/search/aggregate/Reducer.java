package io.mortise.search.aggregate;

import io.mortise.api.command.CommandException;
import io.mortise.search.expression.Values;
import io.mortise.search.text.ArgumentReader;
import io.mortise.search.text.Text;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A function of a group's rows. */
@FunctionalInterface
interface Reducer {

    @Nullable
    Object reduce(List<@Nullable Object[]> rows);

    static Reducer parse(String name, ArgumentReader arguments, Properties properties) {
        Reducer reducer = name.equals("COUNT")
                ? rows -> (double) rows.size()
                : ofProperty(name, slot(arguments, properties), arguments, properties);
        if (arguments.hasNext()) {
            throw arguments.bad("Too many arguments for " + name);
        }
        return reducer;
    }

    private static Reducer ofProperty(String name, int slot, ArgumentReader arguments, Properties properties) {
        return switch (name) {
            case "COUNT_DISTINCT", "COUNT_DISTINCTISH" ->
                rows -> (double) values(rows, slot).distinct().count();
            case "SUM" -> rows -> numbers(rows, slot).sum();
            case "MIN" -> rows -> numbers(rows, slot).min().orElse(Double.POSITIVE_INFINITY);
            case "MAX" -> rows -> numbers(rows, slot).max().orElse(Double.NEGATIVE_INFINITY);
            case "AVG" -> rows -> numbers(rows, slot).average().orElse(Double.NaN);
            case "STDDEV" -> rows -> deviation(numbers(rows, slot).toArray());
            case "TOLIST" ->
                rows -> values(rows, slot).flatMap(Reducer::elements).distinct().toList();
            case "QUANTILE" -> quantile(slot, arguments.number(0, 1));
            case "RANDOM_SAMPLE" -> sample(slot, arguments.integer(0, 1000));
            case "FIRST_VALUE" -> first(slot, arguments, properties);
            default -> throw new CommandException("No such reducer: " + Text.excerpt(name));
        };
    }

    private static Reducer quantile(int slot, double fraction) {
        return rows -> {
            double[] sorted = numbers(rows, slot).sorted().toArray();
            return sorted.length == 0 ? Double.NaN : sorted[Math.max(0, (int) Math.ceil(fraction * sorted.length) - 1)];
        };
    }

    private static Reducer sample(int slot, int size) {
        return rows -> {
            List<Object> all = values(rows, slot).collect(Collectors.toCollection(ArrayList::new));
            Collections.shuffle(all, ThreadLocalRandom.current());
            return List.copyOf(all.subList(0, Math.min(size, all.size())));
        };
    }

    private static Reducer first(int slot, ArgumentReader arguments, Properties properties) {
        if (!arguments.accept("BY")) {
            return rows -> rows.get(0)[slot];
        }
        int by = slot(arguments, properties);
        boolean descending = !arguments.accept("ASC") && arguments.accept("DESC");
        return rows -> Collections.min(rows, (one, other) -> Values.compare(one[by], other[by], descending))[slot];
    }

    /** The standard deviation of a sample. */
    private static double deviation(double[] numbers) {
        double mean = Arrays.stream(numbers).average().orElse(0);
        double squares = Arrays.stream(numbers)
                .map(number -> (number - mean) * (number - mean))
                .sum();
        return numbers.length < 2 ? 0 : Math.sqrt(squares / (numbers.length - 1));
    }

    private static int slot(ArgumentReader arguments, Properties properties) {
        return properties.loading(Properties.withoutAt(arguments.text()));
    }

    private static Stream<Object> values(List<@Nullable Object[]> rows, int slot) {
        return rows.stream().flatMap(row -> Stream.ofNullable(row[slot]));
    }

    private static Stream<Object> elements(Object value) {
        return value instanceof List<?> list ? list.stream().map(Object.class::cast) : Stream.of(value);
    }

    private static DoubleStream numbers(List<@Nullable Object[]> rows, int slot) {
        return values(rows, slot)
                .flatMap(Reducer::elements)
                .flatMap(value -> Stream.ofNullable(Values.toNumber(value)))
                .mapToDouble(Double::doubleValue);
    }
}
