package io.mortise.lua.library;

import io.mortise.lua.runtime.Invocation;
import io.mortise.lua.runtime.LuaFunction;
import io.mortise.lua.runtime.LuaTable;
import io.mortise.lua.runtime.Values;
import org.jspecify.annotations.Nullable;

/**
 * {@code table.sort}: a quicksort with the median of three as its pivot. The sort is not stable, so it has to make the
 * same swaps as C Lua for equal items to end in the same order.
 */
final class TableSorter {
    private final Invocation call;
    private final LuaTable table;
    private final @Nullable LuaFunction order;

    private TableSorter(Invocation call) {
        this.call = call;
        this.table = call.table(1);
        this.order = call.get(2) == null ? null : call.function(2);
    }

    static int sort(Invocation call) {
        TableSorter sorter = new TableSorter(call);
        sorter.sort(1, sorter.table.length());
        return 0;
    }

    /** Recurses only into the smaller side, so the depth is logarithmic. */
    private void sort(int from, int to) {
        int low = from;
        int high = to;
        while (low < high && !sortEndsAndMiddle(low, high)) {
            int pivot = partition(low, high);
            if (pivot - low < high - pivot) {
                sort(low, pivot - 1);
                low = pivot + 1;
            } else {
                sort(pivot + 1, high);
                high = pivot - 1;
            }
        }
    }

    /** Returns whether those are all the items of the range. */
    private boolean sortEndsAndMiddle(int low, int high) {
        swapIfLess(high, low);
        int middle = (low + high) >>> 1;
        if (high - low > 1 && !swapIfLess(middle, low)) {
            swapIfLess(high, middle);
        }
        return high - low <= 2;
    }

    /** Partitions the range around its middle item, and returns where that item ends up. */
    private int partition(int low, int high) {
        int middle = (low + high) >>> 1;
        Object pivot = table.get(middle);
        swap(middle, high - 1);
        int left = low;
        int right = high - 1;
        while (true) {
            while (isLess(table.get(++left), pivot)) {
                requireValidOrder(left <= high);
            }
            while (isLess(pivot, table.get(--right))) {
                requireValidOrder(right >= low);
            }
            if (right < left) {
                swap(high - 1, left);
                return left;
            }
            swap(left, right);
        }
    }

    private boolean swapIfLess(int first, int second) {
        boolean isLess = isLess(table.get(first), table.get(second));
        if (isLess) {
            swap(first, second);
        }
        return isLess;
    }

    private void swap(int first, int second) {
        Object item = table.get(first);
        table.set(first, table.get(second));
        table.set(second, item);
    }

    private boolean isLess(@Nullable Object left, @Nullable Object right) {
        call.interpreter().work(1);
        return order == null ? call.interpreter().isLess(left, right) : Values.isTrue(call.call(order, left, right));
    }

    private void requireValidOrder(boolean isInRange) {
        if (!isInRange) {
            throw call.error("invalid order function for sorting");
        }
    }
}
