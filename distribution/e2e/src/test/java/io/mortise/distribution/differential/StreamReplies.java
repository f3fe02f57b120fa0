package io.mortise.distribution.differential;

import io.mortise.client.Reply;
import io.mortise.client.Reply.Aggregate;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;

/** Compares replies about streams without what rests on the clock, or on how a server indexes its blocks. */
public final class StreamReplies {
    private static final Set<String> INCIDENTAL = Set.of("radix-tree-keys", "radix-tree-nodes", "idle", "inactive");
    private static final double EARLIEST_TIME = 1e12;

    /** What Redis 8.8 reports of a stream that uses none of its new features, where Mortise leaves the fields out. */
    private static final Set<String> UNUSED = Set.of(
            "idmp-duration :100",
            "idmp-maxsize :100",
            "pids-tracked :0",
            "iids-tracked :0",
            "iids-added :0",
            "iids-duplicates :0",
            "nacked-count :0");

    /** For every form of {@code XINFO}. */
    public static final Comparison INFO = (expected, actual) -> Comparison.byScalar(StreamReplies::areCloseTimes)
            .agree(without(normalize(expected), INCIDENTAL), without(normalize(actual), INCIDENTAL));

    /** For {@code XINFO} about a copy of the stream, which need not have the counters of idempotent producers. */
    public static final Comparison INFO_OF_COPY =
            (expected, actual) -> INFO.agree(withoutCounters(expected), withoutCounters(actual));

    /** For {@code XREADGROUP CLAIM}, which gives idle times. */
    public static final Comparison CLAIMED =
            Comparison.byScalar((expected, actual) -> expected.kind() == Reply.Scalar.Kind.INTEGER
                    && expected.integer() > 1_000_000
                    && expected.integer() < Long.MAX_VALUE / 2
                    && Comparison.MILLIS.agree(expected, actual));

    /** For the long form of {@code XPENDING}. */
    public static final Comparison PENDING = Comparison.after(StreamReplies::withoutIdleTimes);

    private StreamReplies() {}

    private static boolean areCloseTimes(Reply.Scalar expected, Reply.Scalar actual) {
        return DecimalArguments.parse(expected.bytes()).orElse(0) > EARLIEST_TIME
                && Comparison.MILLIS.agree(expected, actual);
    }

    /** A reply of {@code XINFO} without the fields of unused features, and without a highest deleted ID of 0-0 or 0-1. */
    public static Reply normalize(Reply info) {
        return withoutFields(
                info,
                (name, value) -> UNUSED.contains(name + " " + value)
                        || (name.equals("max-deleted-entry-id") && value.text().matches("0-[01]")));
    }

    /** A reply of {@code XINFO} without the counters of idempotent producers, which no journal carries. */
    public static Reply withoutCounters(Reply info) {
        return withoutFields(info, (name, value) -> name.equals("iids-added") || name.equals("iids-duplicates"));
    }

    private static Reply withoutFields(Reply reply, BiPredicate<String, Reply> isDropped) {
        if (!(reply instanceof Aggregate aggregate)) {
            return reply;
        }
        List<Reply> elements = aggregate.elements();
        List<Reply> kept = new ArrayList<>();
        int index = 0;
        while (index < elements.size()) {
            if (elements.get(index) instanceof Reply.Scalar name
                    && index + 1 < elements.size()
                    && elements.get(index + 1) instanceof Reply.Scalar value
                    && isDropped.test(name.text(), value)) {
                index += 2;
            } else {
                kept.add(withoutFields(elements.get(index++), isDropped));
            }
        }
        return new Aggregate(aggregate.kind(), kept);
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
