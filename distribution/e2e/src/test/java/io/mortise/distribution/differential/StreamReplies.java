package io.mortise.distribution.differential;

import io.mortise.client.Reply;
import io.mortise.client.Reply.Aggregate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Compares replies about streams without what rests on the clock, or on how a server indexes its blocks. */
public final class StreamReplies {
    private static final Set<String> INCIDENTAL = Set.of("radix-tree-keys", "radix-tree-nodes", "idle", "inactive");
    private static final double EARLIEST_TIME = 1e12;

    /** For every form of {@code XINFO}. */
    public static final Comparison INFO = (expected, actual) -> Comparison.byScalar(StreamReplies::areCloseTimes)
            .agree(without(expected, INCIDENTAL), without(actual, INCIDENTAL));

    /** For the long form of {@code XPENDING}. */
    public static final Comparison PENDING = Comparison.after(StreamReplies::withoutIdleTimes);

    private StreamReplies() {}

    private static boolean areCloseTimes(Reply.Scalar expected, Reply.Scalar actual) {
        return DecimalArguments.parse(expected.bytes()).orElse(0) > EARLIEST_TIME
                && Comparison.MILLIS.agree(expected, actual);
    }

    /** The reply with the values of the named fields blanked, at any depth. */
    public static Reply without(Reply reply, Set<String> fields) {
        if (!(reply instanceof Aggregate aggregate)) {
            return reply;
        }
        List<Reply> kept = new ArrayList<>();
        boolean incidental = false;
        for (Reply element : aggregate.elements()) {
            kept.add(incidental ? Reply.Absent.NULL : without(element, fields));
            incidental = element instanceof Reply.Scalar && fields.contains(element.text());
        }
        return new Aggregate(aggregate.kind(), kept);
    }

    /** Keeps the ID, consumer and delivery count of each pending entry. */
    private static Reply withoutIdleTimes(Reply pending) {
        return new Aggregate(
                Aggregate.Kind.ARRAY,
                pending.elements().stream()
                        .map(Reply::elements)
                        .flatMap(entry -> List.of(entry.get(0), entry.get(1), entry.get(3)).stream())
                        .toList());
    }
}
