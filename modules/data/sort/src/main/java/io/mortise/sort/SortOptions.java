package io.mortise.sort;

import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Arguments;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Options;
import io.mortise.api.command.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntConsumer;

/**
 * The options of {@code SORT}. If an option is repeated, the last one wins, except that each {@code GET} adds a column.
 */
final class SortOptions {
    private static final int FIRST = 2;
    private static final int NOWHERE = -1;

    private final List<SortPattern> columns = new ArrayList<>();
    private SortPattern weight = SortPattern.ELEMENT;
    private boolean sorts = true;
    private boolean descending;
    private boolean alphabetic;
    private long offset;
    private long count = -1;
    private int destination = NOWHERE;

    SortOptions(Call call, boolean mayStore) {
        for (Options options = call.options(FIRST); options.hasNext(); ) {
            if (options.accept("ASC")) {
                descending = false;
            } else if (options.accept("DESC")) {
                descending = true;
            } else if (options.accept("ALPHA")) {
                alphabetic = true;
            } else if (options.accept("LIMIT", 2)) {
                offset = call.integer(options.next());
                count = call.integer(options.next());
            } else if (mayStore && options.accept("STORE", 1)) {
                destination = options.next();
            } else if (options.accept("BY", 1)) {
                Bytes pattern = call.bytes(options.next());
                if (SortPattern.namesKeys(pattern)) {
                    requireAnyKey(call, "BY");
                }
                weight = SortPattern.of(pattern);
                sorts &= SortPattern.namesKeys(pattern);
            } else if (options.accept("GET", 1)) {
                requireAnyKey(call, "GET");
                columns.add(SortPattern.of(call.bytes(options.next())));
            } else {
                throw CommandException.syntax();
            }
        }
        if (columns.isEmpty()) {
            columns.add(SortPattern.ELEMENT);
        }
    }

    /** Finds the source and destination keys, even in a malformed request. */
    static void findKeys(Arguments arguments, IntConsumer positions) {
        positions.accept(1);
        List<Integer> destinations = valuesOf(arguments, "STORE");
        if (!destinations.isEmpty()) {
            positions.accept(destinations.get(destinations.size() - 1));
        }
    }

    /** A request locks the whole server only if one of its patterns names keys. */
    static Scope scope(Arguments arguments) {
        return namesKeys(arguments, "BY") || namesKeys(arguments, "GET") ? Scope.SERVER : Scope.KEYS;
    }

    /** What to return for each element. */
    List<SortPattern> columns() {
        return columns;
    }

    SortPattern weight() {
        return weight;
    }

    /** Returns false if the {@code BY} pattern is constant, as in {@code BY nosort}. */
    boolean sorts() {
        return sorts;
    }

    boolean descending() {
        return descending;
    }

    boolean alphabetic() {
        return alphabetic;
    }

    /** Returns how many elements {@code LIMIT} skips in a collection of that size. */
    int skipped(long size) {
        return Math.toIntExact(Math.min(Math.max(offset, 0), size));
    }

    /** Returns how many elements {@code LIMIT} keeps of a collection of that size. */
    int kept(long size) {
        long rest = size - skipped(size);
        return Math.toIntExact(count < 0 ? rest : Math.min(count, rest));
    }

    boolean stores() {
        return destination != NOWHERE;
    }

    /** The position of the key to store in. */
    int destination() {
        return destination;
    }

    private static void requireAnyKey(Call call, String option) {
        if (!call.server().users().mayReadAnyKey(call)) {
            throw new CommandException("ERR " + option + " option of SORT denied due to insufficient ACL permissions.");
        }
    }

    /** Refuses the patterns that could name a key which another cluster node serves. */
    static void requireOneSlot(Arguments arguments, Server server) {
        for (String option : List.of("BY", "GET")) {
            for (int position : valuesOf(arguments, option)) {
                Bytes pattern = arguments.bytes(position);
                if (SortPattern.namesKeys(pattern)
                        && !(hasFixedTag(pattern) && server.slotOf(pattern) == server.slotOf(arguments.bytes(1)))) {
                    throw new CommandException("ERR " + option + " option of SORT denied in Cluster mode when keys"
                            + " formed by the pattern may be in different slots.");
                }
            }
        }
    }

    /**
     * Returns whether the pattern has a complete hash tag before its {@code *}, so that all its keys are in one slot.
     */
    private static boolean hasFixedTag(Bytes pattern) {
        int open = pattern.indexOf('{', 0);
        int close = open < 0 ? -1 : pattern.indexOf('}', open);
        return close > open + 1 && close < pattern.indexOf('*', 0);
    }

    private static boolean namesKeys(Arguments arguments, String option) {
        return valuesOf(arguments, option).stream().map(arguments::bytes).anyMatch(SortPattern::namesKeys);
    }

    /** The positions of an option's values. Another option's value is never taken for the option. */
    private static List<Integer> valuesOf(Arguments arguments, String option) {
        List<Integer> positions = new ArrayList<>();
        for (Options options = arguments.options(FIRST); options.hasNext(); ) {
            boolean hasValue = options.accept("BY", 1) || options.accept("GET", 1) || options.accept("STORE", 1);
            int position = options.next();
            if (hasValue && arguments.is(position - 1, option)) {
                positions.add(position);
            }
        }
        return positions;
    }
}
