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

/** The sets that a request combines. Results are views of their members. */
final class Operands {
    /** How many members an intersection tries before it looks at its limit again. */
    private static final int STEP = 64;

    /** The first key's set, then each other key's once. */
    private final List<SetValue> sets = new ArrayList<>();

    private final Call call;
    private final boolean firstIsRepeated;

    /** Opens the keys from {@code from} up to, and without, {@code to}. Each must be a set, even beside an empty one. */
    Operands(Call call, int from, int to) {
        this.call = call;
        Set<Key> others = new LinkedHashSet<>();
        for (int position = from + 1; position < to; position++) {
            others.add(call.key(position));
        }
        firstIsRepeated = others.remove(call.key(from));
        sets.add(call.keyspace().members(call.key(from)));
        others.forEach(key -> sets.add(call.keyspace().members(key)));
    }

    /** At most {@code limit} common members, found by trying those of the smallest set on the next smallest first. */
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

    /** Subtracts each other set by walking whichever is smaller: that set, or what is left of the first. */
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
