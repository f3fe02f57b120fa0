package io.mortise.sortedsets;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The operands of a request, with their weights and the way in which scores are merged.
 *
 * <p>Floating-point sums depend on their order, so operands are taken as Redis takes them: smallest first.
 */
final class Combination {
    /** How many members are tried before a count looks at its limit again. */
    private static final int STEP = 64;

    private final Call call;
    private final List<Weighted> operands = new ArrayList<>();
    private final Options options;
    private Aggregate aggregate = Aggregate.SUM;

    /** Opens the keys that the word at the position counts. */
    Combination(Call call, int position) {
        this.call = call;
        long keys = call.integer(position);
        if (keys < 1) {
            throw new CommandException(
                    "ERR at least 1 input key is needed for '" + call.command().name() + "' command");
        }
        options = call.options(position + 1);
        if (keys > options.remaining()) {
            throw CommandException.syntax();
        }
        while (operands.size() < keys) {
            operands.add(new Weighted(Operand.of(call.keyspace(), call.key(options.next())), 1));
        }
    }

    /** The words after the keys. */
    Options options() {
        return options;
    }

    /** Reads {@code WEIGHTS} or {@code AGGREGATE}, if that is the next option. */
    boolean acceptScoring() {
        if (options.accept("WEIGHTS", operands.size())) {
            operands.replaceAll(weighted ->
                    new Weighted(weighted.operand(), call.decimal(options.next(), "ERR weight value is not a float")));
            return true;
        }
        if (options.accept("AGGREGATE", 1)) {
            aggregate = Aggregate.named(call.bytes(options.next()));
            return true;
        }
        return false;
    }

    Result union() {
        call.requireRoom(
                operands.stream()
                        .mapToLong(weighted -> weighted.operand().size())
                        .sum(),
                0);
        Map<Bytes, Double> scores = new HashMap<>();
        for (Weighted weighted : smallestFirst()) {
            weighted.operand()
                    .forEach((member, score) ->
                            scores.merge(member, zeroIfNaN(score * weighted.weight()), aggregate::merge));
        }
        return resultOf(scores);
    }

    Result intersection() {
        List<Weighted> sorted = smallestFirst();
        call.requireRoom(sorted.get(0).operand().size(), 0);
        Result result = new Result();
        sorted.get(0).operand().forEach((member, score) -> addIfCommon(sorted, member, score, result));
        return result;
    }

    /** The size of the intersection, or the limit as soon as that is reached. */
    long intersectionSize(long limit) {
        List<Weighted> sorted = smallestFirst();
        Result result = new Result();
        long cursor = 0;
        do {
            cursor = sorted.get(0)
                    .operand()
                    .scan(cursor, STEP, (member, score) -> addIfCommon(sorted, member, score, result));
        } while (cursor != 0 && result.size() < limit);
        return Math.min(result.size(), limit);
    }

    /** Subtracts each other operand by walking whichever is smaller: that operand, or what is left of the first. */
    Result difference() {
        call.requireRoom(operands.get(0).operand().size(), 0);
        Map<Bytes, Double> left = new LinkedHashMap<>();
        operands.get(0).operand().forEach(left::put);
        for (Weighted weighted : operands.subList(1, operands.size())) {
            Operand other = weighted.operand();
            if (other.size() < left.size()) {
                other.forEach((member, score) -> left.remove(member));
            } else {
                left.keySet().removeIf(member -> !Double.isNaN(other.score(member)));
            }
        }
        return resultOf(left);
    }

    /** Adds a member of the first operand to the result if all the others have it. */
    private void addIfCommon(List<Weighted> sorted, Bytes member, double firstScore, Result result) {
        double merged = zeroIfNaN(firstScore * sorted.get(0).weight());
        for (int index = 1; index < sorted.size(); index++) {
            double score = sorted.get(index).operand().score(member);
            if (Double.isNaN(score)) {
                return;
            }
            merged = aggregate.merge(merged, score * sorted.get(index).weight());
        }
        result.add(member, merged);
    }

    private List<Weighted> smallestFirst() {
        return operands.stream()
                .sorted(Comparator.comparingLong(weighted -> weighted.operand().size()))
                .toList();
    }

    private static Result resultOf(Map<Bytes, Double> scores) {
        Result result = new Result();
        scores.forEach(result::add);
        return result;
    }

    /** Infinity times 0, and the sum of both infinities, count as 0. */
    private static double zeroIfNaN(double score) {
        return Double.isNaN(score) ? 0 : score;
    }

    private record Weighted(Operand operand, double weight) {}

    private enum Aggregate {
        SUM,
        MIN,
        MAX;

        static Aggregate named(Bytes word) {
            return Stream.of(values())
                    .filter(aggregate -> word.is(aggregate.name()))
                    .findFirst()
                    .orElseThrow(CommandException::syntax);
        }

        /** The next score may be NaN, which is neither less nor greater. */
        double merge(double merged, double next) {
            return switch (this) {
                case SUM -> zeroIfNaN(merged + next);
                case MIN -> next < merged ? next : merged;
                case MAX -> next > merged ? next : merged;
            };
        }
    }
}
