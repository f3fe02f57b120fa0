package io.mortise.testkit;

import io.mortise.client.Reply;
import io.mortise.client.Reply.Aggregate;
import io.mortise.client.Reply.Scalar;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** What the order of a reply's elements means. Where it means nothing, replies are sorted before they are compared. */
public enum Order {
    /** The order is part of the reply. */
    EXACT,
    /** The elements may come in any order. */
    UNORDERED,
    /** The elements are pairs, such as field and value, and the pairs may come in any order. */
    PAIRS;

    /** Returns the reply in its standard order. Of a {@code SCAN} reply, the page is sorted and the cursor kept. */
    public Reply normalize(Reply reply) {
        if (this == EXACT || !(reply instanceof Aggregate aggregate)) {
            return reply;
        }
        List<Reply> elements = aggregate.elements();
        if (elements.size() == 2 && elements.get(0) instanceof Scalar && elements.get(1) instanceof Aggregate page) {
            return new Aggregate(aggregate.kind(), List.of(elements.get(0), normalize(page)));
        }
        boolean flatPairs = this == PAIRS
                && elements.size() % 2 == 0
                && !(elements.isEmpty() || elements.get(0) instanceof Aggregate);
        int width = flatPairs || aggregate.kind() == Aggregate.Kind.MAP ? 2 : 1;
        return new Aggregate(
                aggregate.kind(),
                IntStream.range(0, elements.size() / width)
                        .mapToObj(group -> elements.subList(group * width, (group + 1) * width))
                        .sorted(Comparator.comparing(Object::toString))
                        .flatMap(List::stream)
                        .toList());
    }
}
