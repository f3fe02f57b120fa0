package io.mortise.search.match;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;

/** Keeps the first few of many items. */
public final class TopK<T> {

    private final long count;
    private final Comparator<T> order;
    private final PriorityQueue<T> lastOnTop;

    public TopK(long count, Comparator<T> order) {
        this.count = count;
        this.order = order;
        this.lastOnTop = new PriorityQueue<>(order.reversed());
    }

    public void add(T item) {
        if (lastOnTop.size() < count) {
            lastOnTop.add(item);
        } else if (count > 0 && order.compare(item, lastOnTop.element()) < 0) {
            lastOnTop.remove();
            lastOnTop.add(item);
        }
    }

    public List<T> sorted() {
        List<T> items = new ArrayList<>(lastOnTop);
        items.sort(order);
        return items;
    }
}
