package io.mortise.distribution.differential;

import io.mortise.client.Reply;
import io.mortise.client.Reply.Aggregate;
import io.mortise.client.Reply.Scalar;
import io.mortise.testkit.Order;
import java.util.OptionalDouble;
import java.util.function.BiPredicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/** Decides whether Mortise's reply is as good as the reference's. Equal replies always are. */
@FunctionalInterface
public interface Comparison {
    /** The same bytes. */
    Comparison EXACT = Reply::equals;

    /** The same elements in any order; in a {@code SCAN} reply, the same cursor too. */
    Comparison UNORDERED = after(Order.UNORDERED::normalize);

    /** The same pairs, such as field and value, in any order. */
    Comparison PAIRS = after(Order.PAIRS::normalize);

    /** The same types and numbers of elements, with any content. */
    Comparison SHAPE = byScalar((expected, actual) -> true);

    /** Times in seconds, which differ by the moment at which each server read its clock. */
    Comparison SECONDS = within(5);

    /** Times in milliseconds, likewise. */
    Comparison MILLIS = within(5000);

    /** Returns whether the replies agree. */
    boolean agree(Reply expected, Reply actual);

    /** Requires replies to be equal once the function has put each in a standard form. */
    static Comparison after(UnaryOperator<Reply> normalize) {
        return (expected, actual) -> normalize.apply(expected).equals(normalize.apply(actual));
    }

    /** Lets numbers at any depth differ by the tolerance, except integers below 1, which are codes as in TTL. */
    static Comparison within(double tolerance) {
        return byScalar((expected, actual) -> {
            OptionalDouble first = DecimalArguments.parse(expected.bytes());
            OptionalDouble second = DecimalArguments.parse(actual.bytes());
            if (first.isEmpty() || second.isEmpty()) {
                return false;
            }
            boolean code =
                    expected.kind() == Scalar.Kind.INTEGER && Math.min(first.getAsDouble(), second.getAsDouble()) < 1;
            return !code && Math.abs(first.getAsDouble() - second.getAsDouble()) <= tolerance;
        });
    }

    /** Requires the same shape, and leaves scalars that differ in content to the test. */
    static Comparison byScalar(BiPredicate<Scalar, Scalar> test) {
        return (expected, actual) -> {
            if (expected instanceof Aggregate first && actual instanceof Aggregate second) {
                int size = first.elements().size();
                return first.kind() == second.kind()
                        && size == second.elements().size()
                        && IntStream.range(0, size)
                                .allMatch(index -> byScalar(test)
                                        .agree(
                                                first.elements().get(index),
                                                second.elements().get(index)));
            }
            return expected.equals(actual)
                    || (expected instanceof Scalar first
                            && actual instanceof Scalar second
                            && first.kind() == second.kind()
                            && test.test(first, second));
        };
    }
}
