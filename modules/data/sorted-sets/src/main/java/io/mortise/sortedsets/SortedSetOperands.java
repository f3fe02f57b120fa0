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
 * The inputs of a union, intersection or difference, with their weights and their {@code AGGREGATE} function.
 *
 * <p>A floating-point sum depends on the order of its terms. The inputs are therefore combined in Redis's order,
 * smallest first.
 */
final class SortedSetOperands {
    /** How many members {@code ZINTERCARD} tests between two checks of its limit. */
    private static final int STEP = 64;

    private final Call call;
    private final List<WeightedOperand> operands = new ArrayList<>();
    private final Options options;
    private Aggregate aggregate = Aggregate.SUM;

    /** Opens the input keys. The position is that of {@code numkeys}. */
    SortedSetOperands(Call call, int position) {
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
            operands.add(new WeightedOperand(SortedSetOperand.of(call.keyspace(), call.key(options.next())), 1));
        }
    }

    /** Returns the arguments after the keys. */
    Options options() {
        return options;
    }

    /** Reads {@code WEIGHTS} or {@code AGGREGATE}, if that is the next option. */
    boolean acceptScoring() {
        if (options.accept("WEIGHTS", operands.size())) {
            operands.replaceAll(weighted -> new WeightedOperand(
                    weighted.operand(), call.decimal(options.next(), "ERR weight value is not a float")));
            return true;
        }
        if (options.accept("AGGREGATE", 1)) {
            aggregate = Aggregate.named(call.bytes(options.next()));
            return true;
        }
        return false;
    }

    /** Whether Redis 7.4 would refuse the request. */
    boolean needsRedis8() {
        return aggregate == Aggregate.COUNT;
    }

    ScoredMembers union() {
        call.requireRoom(
                operands.stream()
                        .mapToLong(weighted -> weighted.operand().size())
                        .sum(),
                0);
        Map<Bytes, Double> scores = new HashMap<>();
        for (WeightedOperand weighted : smallestFirst()) {
            weighted.operand()
                    .forEach((member, score) -> scores.merge(
                            member, zeroIfNaN(aggregate.weigh(score, weighted.weight())), aggregate::merge));
        }
        return resultOf(scores);
    }

    ScoredMembers intersection() {
        List<WeightedOperand> sorted = smallestFirst();
        call.requireRoom(sorted.get(0).operand().size(), 0);
        ScoredMembers result = new ScoredMembers();
        sorted.get(0).operand().forEach((member, score) -> addIfCommon(sorted, member, score, result));
        return result;
    }

    /** The size of the intersection, or the limit as soon as that is reached. */
    long intersectionSize(long limit) {
        List<WeightedOperand> sorted = smallestFirst();
        ScoredMembers result = new ScoredMembers();
        long cursor = 0;
        do {
            cursor = sorted.get(0)
                    .operand()
                    .scan(cursor, STEP, (member, score) -> addIfCommon(sorted, member, score, result));
        } while (cursor != 0 && result.size() < limit);
        return Math.min(result.size(), limit);
    }

    /**
     * Subtracts each other input from the first. It iterates over that input or over the remaining members, whichever
     * is smaller.
     */
    ScoredMembers difference() {
        call.requireRoom(operands.get(0).operand().size(), 0);
        Map<Bytes, Double> left = new LinkedHashMap<>();
        operands.get(0).operand().forEach(left::put);
        for (WeightedOperand weighted : operands.subList(1, operands.size())) {
            SortedSetOperand other = weighted.operand();
            if (other.size() < left.size()) {
                other.forEach((member, score) -> left.remove(member));
            } else {
                left.keySet().removeIf(member -> !Double.isNaN(other.score(member)));
            }
        }
        return resultOf(left);
    }

    /** Adds a member of the first operand to the result if all the others have it. */
    private void addIfCommon(List<WeightedOperand> sorted, Bytes member, double firstScore, ScoredMembers result) {
        double merged = zeroIfNaN(aggregate.weigh(firstScore, sorted.get(0).weight()));
        for (int index = 1; index < sorted.size(); index++) {
            double score = sorted.get(index).operand().score(member);
            if (Double.isNaN(score)) {
                return;
            }
            merged = aggregate.merge(
                    merged, aggregate.weigh(score, sorted.get(index).weight()));
        }
        result.add(member, merged);
    }

    private List<WeightedOperand> smallestFirst() {
        return operands.stream()
                .sorted(Comparator.comparingLong(weighted -> weighted.operand().size()))
                .toList();
    }

    private static ScoredMembers resultOf(Map<Bytes, Double> scores) {
        ScoredMembers result = new ScoredMembers();
        scores.forEach(result::add);
        return result;
    }

    /** Infinity times 0, and the sum of both infinities, count as 0. */
    private static double zeroIfNaN(double score) {
        return Double.isNaN(score) ? 0 : score;
    }

    private record WeightedOperand(SortedSetOperand operand, double weight) {}

    private enum Aggregate {
        SUM,
        MIN,
        MAX,
        /** The sum of the weights of the inputs that have the member. */
        COUNT;

        static Aggregate named(Bytes argument) {
            return Stream.of(values())
                    .filter(aggregate -> argument.is(aggregate.name()))
                    .findFirst()
                    .orElseThrow(CommandException::syntax);
        }

        double weigh(double score, double weight) {
            return this == COUNT ? weight : score * weight;
        }

        /** If the next score is NaN, MIN and MAX keep the earlier score. */
        double merge(double merged, double next) {
            return switch (this) {
                case SUM, COUNT -> zeroIfNaN(merged + next);
                case MIN -> next < merged ? next : merged;
                case MAX -> next > merged ? next : merged;
            };
        }
    }
}
