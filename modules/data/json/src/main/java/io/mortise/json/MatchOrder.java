package io.mortise.json;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Numbers;
import io.mortise.json.tree.Node;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/**
 * The order in which several matches are changed, so that no change moves a match that is still to come. Values come before
 * their containers, and higher indexes before lower ones.
 *
 * <p>Names are taken in RedisJSON's order: text ascending, and then numbers descending. Removing a member moves the last
 * one, so a replica ends with its primary's order of members only if it removes them in the same order.
 */
final class MatchOrder {

    private MatchOrder() {}

    /** Returns the positions of the matches, in that order. */
    static int[] positions(List<Node> matches) {
        if (matches.size() == 1) {
            return new int[] {0};
        }
        return IntStream.range(0, matches.size())
                .boxed()
                .sorted(Comparator.comparing(matches::get, MatchOrder::compare))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    /** Returns those matches that lie within no other match, in that order. */
    static List<Node> outermost(List<Node> matches) {
        if (matches.size() < 2) {
            return matches;
        }
        List<Node> sorted = new ArrayList<>(matches);
        sorted.sort(MatchOrder::compare);
        Collections.reverse(sorted);
        List<Node> kept = new ArrayList<>();
        for (Node match : sorted) {
            if (kept.isEmpty() || !isWithin(match, kept.get(kept.size() - 1))) {
                kept.add(match);
            }
        }
        Collections.reverse(kept);
        return kept;
    }

    private static boolean isWithin(Node inner, Node outer) {
        int levels = inner.depth() - outer.depth();
        return levels > 0 && compareAtOneDepth(ancestor(inner, levels), outer) == 0;
    }

    private static int compare(Node left, Node right) {
        int levels = Objects.equals(left.parent(), right.parent()) ? 0 : left.depth() - right.depth();
        int order = compareAtOneDepth(ancestor(left, levels), ancestor(right, -levels));
        return order != 0 ? order : -levels;
    }

    private static int compareAtOneDepth(Node left, Node right) {
        if (left.equals(right) || left.parent() == null) {
            return 0;
        }
        int order = compareAtOneDepth(ancestor(left, 1), ancestor(right, 1));
        if (order != 0) {
            return order;
        }
        if (!left.isMember()) {
            return Integer.compare(right.index(), left.index());
        }
        long leftNumber = Math.max(-1, Numbers.parseOr(left.name(), -1));
        long rightNumber = Math.max(-1, Numbers.parseOr(right.name(), -1));
        if (leftNumber < 0 && rightNumber < 0) {
            return left.name().compareTo(right.name());
        }
        return leftNumber < 0 || rightNumber < 0
                ? Long.compare(leftNumber, rightNumber)
                : Long.compare(rightNumber, leftNumber);
    }

    private static Node ancestor(Node node, int levels) {
        return levels <= 0 ? node : ancestor(requireNonNull(node.parent()), levels - 1);
    }
}
