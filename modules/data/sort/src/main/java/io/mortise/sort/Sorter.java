package io.mortise.sort;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.ValueType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Reads the source's elements, sorts them, and applies {@code LIMIT}. */
final class Sorter {
    private final Call call;
    private final SortOptions options;
    private final HeapCheck heapCheck;

    Sorter(Call call, SortOptions options, HeapCheck heapCheck) {
        this.call = call;
        this.options = options;
        this.heapCheck = heapCheck;
    }

    List<Bytes> elements() {
        Keyspace keyspace = call.keyspace();
        Key key = call.key(1);
        ValueType type = keyspace.type(key);
        if (type == null) {
            return List.of();
        }
        return switch (type) {
            case LIST -> from(keyspace.list(key));
            case SORTED_SET -> from(keyspace.sortedSet(key));
            case SET -> from(keyspace.members(key));
            default -> throw CommandException.wrongType();
        };
    }

    private List<Bytes> from(ListValue list) {
        return fromSequence(
                list.size(),
                (first, count, backwards, elements) -> list.visit(
                        first,
                        backwards ? ListValue.End.LEFT : ListValue.End.RIGHT,
                        element -> keep(element, elements) < count));
    }

    private List<Bytes> from(SortedSetValue set) {
        return fromSequence(
                set.size(),
                (first, count, backwards, elements) ->
                        set.visit(first, count, backwards, (member, score) -> keep(member, elements)));
    }

    /** A set has no defined order, so its elements are always sorted if the result is stored. */
    private List<Bytes> from(SetValue set) {
        call.requireRoom(set.size(), 0);
        List<Bytes> elements = new ArrayList<>();
        set.forEach(member -> keep(member, elements));
        if (options.sorts()) {
            return sorted(elements);
        }
        if (options.stores() || call.isCaptured()) {
            elements.sort(directed(Comparator.<Bytes>naturalOrder()));
        }
        return limited(elements);
    }

    /** Without sorting, only the elements within the limit are read. */
    private List<Bytes> fromSequence(long size, Sequence sequence) {
        call.requireRoom(options.sorts() ? size : options.kept(size), 0);
        List<Bytes> elements = new ArrayList<>();
        if (options.sorts()) {
            sequence.read(0, size, false, elements);
            return sorted(elements);
        }
        if (options.kept(size) > 0) {
            long first = options.descending() ? size - 1 - options.skipped(size) : options.skipped(size);
            sequence.read(first, options.kept(size), options.descending(), elements);
        }
        return elements;
    }

    private List<Bytes> sorted(List<Bytes> elements) {
        List<WeightedElement> items = new ArrayList<>(elements.size());
        for (Bytes element : elements) {
            Bytes weight = options.weight().find(call, element);
            heapCheck.add(weight);
            items.add(
                    options.alphabetic()
                            ? WeightedElement.byText(element, weight)
                            : WeightedElement.byNumber(element, weight));
        }
        items.sort(directed(Comparator.<WeightedElement>naturalOrder()));
        return limited(items).stream().map(WeightedElement::element).toList();
    }

    /** Returns how many elements there are now. */
    private int keep(Bytes element, List<Bytes> elements) {
        heapCheck.add(element);
        elements.add(element);
        return elements.size();
    }

    private <T> Comparator<T> directed(Comparator<T> ascending) {
        return options.descending() ? ascending.reversed() : ascending;
    }

    private <T> List<T> limited(List<T> all) {
        int first = options.skipped(all.size());
        return all.subList(first, first + options.kept(all.size()));
    }

    /** A list or sorted set, whose elements can be read by index. */
    private interface Sequence {
        /** Puts at least one element into an empty list. */
        void read(long first, long count, boolean backwards, List<Bytes> elements);
    }
}
