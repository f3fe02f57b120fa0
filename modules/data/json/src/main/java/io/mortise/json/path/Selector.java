package io.mortise.json.path;

import io.mortise.api.bytes.Bytes;
import io.mortise.json.tree.Kind;
import io.mortise.json.tree.Node;
import java.util.List;

/** One step of a path. It leads from a value to some of the values within it. */
sealed interface Selector {

    /** Adds the values to which the step leads. */
    void select(Node from, Evaluation evaluation, List<Node> matches);

    /** A negative index counts from the end. As in RedisJSON, one that lies before the start means the first element. */
    private static int resolve(long index, int size) {
        return (int) (index < 0 ? Math.max(0, index + size) : Math.min(index, size));
    }

    /** {@code .name} or {@code ['name']}. */
    record Name(Bytes name) implements Selector {
        @Override
        public void select(Node from, Evaluation evaluation, List<Node> matches) {
            evaluation.add(from.member(name), matches);
        }
    }

    /** {@code [2]}. */
    record Index(long index) implements Selector {
        @Override
        public void select(Node from, Evaluation evaluation, List<Node> matches) {
            evaluation.add(from.kind() == Kind.ARRAY ? from.child(resolve(index, from.size())) : null, matches);
        }
    }

    /** {@code [0,2]} or {@code ['a','b']}. */
    record Union(List<Selector> alternatives) implements Selector {
        @Override
        public void select(Node from, Evaluation evaluation, List<Node> matches) {
            alternatives.forEach(alternative -> alternative.select(from, evaluation, matches));
        }
    }

    /** {@code [start:end:step]}, without the end. */
    record Slice(long start, long end, long step) implements Selector {

        /** Up to this step, walking to the next element is faster than looking it up. */
        private static final int MAX_WALK = 32;

        @Override
        public void select(Node from, Evaluation evaluation, List<Node> matches) {
            int size = from.kind() == Kind.ARRAY ? from.size() : 0;
            Node element = null;
            for (long index = resolve(start, size); index < resolve(end, size); index += Math.min(step, size)) {
                element = element == null || step > MAX_WALK ? from.child((int) index) : element;
                while (element != null && element.index() < index) {
                    element = element.next();
                }
                evaluation.add(element, matches);
            }
        }
    }

    /** {@code [?(condition)]}, or {@code *} with a condition that always holds. */
    record Filter(Condition condition) implements Selector {
        @Override
        public void select(Node from, Evaluation evaluation, List<Node> matches) {
            for (Node child = from.child(0); child != null; child = child.next()) {
                evaluation.add(condition.holds(child, evaluation) ? child : null, matches);
            }
        }
    }

    /** {@code ..step}, which applies the step to a value and to every value within it. */
    record Descendants(Selector step) implements Selector {
        @Override
        public void select(Node from, Evaluation evaluation, List<Node> matches) {
            step.select(from, evaluation, matches);
            for (Node child = from.child(0); child != null; child = child.next()) {
                evaluation.spend(1);
                if (child.kind().isContainer()) {
                    select(child, evaluation, matches);
                }
            }
        }
    }
}
