package io.mortise.json.path;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.json.tree.Limits;
import io.mortise.json.tree.Node;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One evaluation of a path on a document. It counts its steps, because a short path such as {@code $..*..*..*} can visit a
 * value exponentially often.
 */
final class Evaluation {

    private static final long BASE_STEPS = 2_000_000;
    private static final int STEPS_PER_BYTE = 16;

    /** The heap is checked each time that a list of matches has grown by this many. */
    private static final int CHECK_INTERVAL = 1 << 16;

    private final Node root;
    private final Limits limits;
    private long steps;
    private long maxSteps = BASE_STEPS;
    private @Nullable IdentityHashMap<List<Selector>, List<Node>> matchesFromRoot;
    private @Nullable RegexCache regexes;

    Evaluation(Node root, Limits limits) {
        this.root = root;
        this.limits = limits;
    }

    List<Node> select(List<Selector> selectors, Node start) {
        List<Node> current = List.of(start);
        for (int step = 0; step < selectors.size() && !current.isEmpty(); step++) {
            List<Node> next = new ArrayList<>(1);
            for (int index = 0; index < current.size(); index++) {
                selectors.get(step).select(current.get(index), this, next);
            }
            current = next;
        }
        return current;
    }

    /** Evaluates a filter's path that starts with {@code $}. That is done once, however many values are tested. */
    List<Node> selectFromRoot(List<Selector> selectors) {
        if (matchesFromRoot == null) {
            matchesFromRoot = new IdentityHashMap<>();
        }
        List<Node> matches = matchesFromRoot.get(selectors);
        if (matches == null) {
            matches = select(selectors, root);
            matchesFromRoot.put(selectors, matches);
        }
        return matches;
    }

    /** Counts a step, and adds its match unless that is null. */
    void add(@Nullable Node match, List<Node> matches) {
        spend(1);
        if (match != null) {
            matches.add(match);
            if (matches.size() % CHECK_INTERVAL == 0) {
                limits.requireRoom(matches.size(), 0);
            }
        }
    }

    void spend(long moreSteps) {
        steps += moreSteps;
        if (steps > maxSteps) {
            maxSteps = limits.isRepeat() ? Long.MAX_VALUE : BASE_STEPS + STEPS_PER_BYTE * root.storedBytes();
            if (steps > maxSteps) {
                throw new CommandException("ERR the path is too costly: it takes more than " + maxSteps + " steps");
            }
        }
    }

    /** Whether the text contains a match of the regular expression. */
    boolean findRegex(Bytes expression, Bytes text) {
        if (regexes == null) {
            regexes = new RegexCache(this::spend);
        }
        return regexes.find(expression, text);
    }
}
