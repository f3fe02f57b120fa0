package io.mortise.sets;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.SetValue;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The input sets of an intersection, union or difference. The results are views of the inputs' members. */
final class SetOperands {
    /** How many members an intersection tests between two checks of its limit. */
    private static final int STEP = 64;

    /** The first key's set, followed by the sets of the other keys without duplicates. */
    private final List<SetValue> sets = new ArrayList<>();

    private final Call call;
    private final boolean firstIsRepeated;

    /**
     * Opens the keys from position {@code from}, inclusive, to {@code to}, exclusive. Every type is checked, even if
     * one set is empty.
     */
    SetOperands(Call call, int from, int to) {
        this.call = call;
        Set<Key> others = new LinkedHashSet<>();
        for (int position = from + 1; position < to; position++) {
            others.add(call.key(position));
        }
        firstIsRepeated = others.remove(call.key(from));
        sets.add(call.keyspace().members(call.key(from)));
        others.forEach(key -> sets.add(call.keyspace().members(key)));
    }

    /**
     * Returns at most {@code limit} common members. It looks up each member of the smallest set in the others, smallest
     * first.
     */
    Collection<Bytes> intersection(long limit) {
        List<SetValue> others = new ArrayList<>(sets);
        others.sort(Comparator.comparingLong(SetValue::size));
        SetValue smallest = others.remove(0);
        call.requireRoom(Math.min(limit, smallest.size()), 0);
        List<Bytes> common = new ArrayList<>();
        Consumer<Bytes> keepIfCommon = member -> {
            if (common.size() < limit && isInAll(others, member)) {
                common.add(member);
            }
        };
        if (limit >= smallest.size()) {
            smallest.forEach(keepIfCommon);
        } else {
            long cursor = 0;
            do {
                cursor = smallest.scan(cursor, STEP, keepIfCommon);
            } while (cursor != 0 && common.size() < limit);
        }
        return common;
    }

    Collection<Bytes> union() {
        call.requireRoom(sets.stream().mapToLong(SetValue::size).sum(), 0);
        Set<Bytes> members = new LinkedHashSet<>();
        sets.forEach(set -> set.forEach(members::add));
        return members;
    }

    /**
     * Subtracts each other set from the first. It iterates over that set or over the remaining members, whichever is
     * smaller.
     */
    Collection<Bytes> difference() {
        call.requireRoom(sets.get(0).size(), 0);
        Set<Bytes> left = new LinkedHashSet<>();
        if (!firstIsRepeated) {
            sets.get(0).forEach(left::add);
        }
        for (SetValue other : sets.subList(1, sets.size())) {
            if (other.size() < left.size()) {
                other.forEach(left::remove);
            } else {
                left.removeIf(other::contains);
            }
        }
        return left;
    }

    private static boolean isInAll(List<SetValue> sets, Bytes member) {
        for (SetValue set : sets) {
            if (!set.contains(member)) {
                return false;
            }
        }
        return true;
    }
}
