package io.mortise.vectorindex;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntPredicate;

/**
 * Changes a graph's links.
 *
 * <p>Every link goes both ways. Redis loads no other graph. It also lets a node be removed or renumbered by visiting only
 * its neighbours, where JVector's own builder visits every node. A node gets {@code m} links or more, and loses some when it
 * has more than {@link #maxLinks}.
 */
final class GraphLinker {

    /** When a node is removed, each of its neighbours is compared with at most this many of the others. */
    private static final int MAX_REPLACEMENTS_TRIED = 64;

    private final VectorSpace space;
    private final GraphStore store;
    private final int m;

    GraphLinker(VectorSpace space, GraphStore store, int m) {
        this.space = space;
        this.store = store;
        this.m = m;
    }

    /** Links a node that has a vector, and that no node links to. */
    void connect(int node, int levels, int breadth) {
        int[][] links = new int[levels][0];
        if (store.size() == 1) {
            store.setLinks(node, links);
            store.setEntry(node);
            return;
        }
        GraphSearch search = new GraphSearch(store, distanceFrom(node), breadth);
        for (int level = Math.min(levels - 1, search.topLevel()); level >= 0; level--) {
            links[level] = choose(search.search(level, breadth, any -> true, Long.MAX_VALUE), level);
        }
        store.setLinks(node, links);
        for (int level = 0; level < levels; level++) {
            for (int neighbour : links[level]) {
                if (addLink(neighbour, level, node) > maxLinks(level)) {
                    prune(neighbour, level);
                }
            }
        }
        if (levels - 1 > search.topLevel()) {
            store.setEntry(node);
        }
    }

    /** Removes all links to a node, and joins its neighbours to each other, so that every path through it has a detour. */
    void disconnect(int node) {
        int[][] links = store.links(node);
        for (int level = 0; level < links.length; level++) {
            for (int neighbour : links[level]) {
                removeLink(neighbour, level, node);
            }
            join(links[level], level);
        }
        if (store.entry() == node) {
            store.setEntry(highestNeighbour(links, node == 0 ? 1 : 0));
        }
    }

    /** Gives a node another number, which a disconnected node has had. */
    void renumber(int node, int number) {
        int[][] links = store.links(node);
        store.setVector(number, store.vector(node).copy());
        store.setLinks(number, links);
        for (int level = 0; level < links.length; level++) {
            for (int neighbour : links[level]) {
                int[][] theirs = store.links(neighbour);
                theirs[level] = theirs[level].clone();
                theirs[level][indexOf(theirs[level], node)] = number;
                store.setLinks(neighbour, theirs);
            }
        }
        if (store.entry() == node) {
            store.setEntry(number);
        }
    }

    private int maxLinks(int level) {
        return level == 0 ? 2 * m : m;
    }

    /** Takes the diverse candidates, and the nearest of the others until there are enough. */
    private int[] choose(List<Match> candidates, int level) {
        IntPredicate isDiverse = diverseAmong(candidates, level);
        int missing = maxLinks(level) / 2;
        for (int index = 0; index < candidates.size(); index++) {
            missing -= isDiverse.test(index) ? 1 : 0;
        }
        int[] chosen = new int[candidates.size()];
        int count = 0;
        for (int index = 0; index < candidates.size(); index++) {
            if (isDiverse.test(index) || missing-- > 0) {
                chosen[count++] = candidates.get(index).node();
            }
        }
        return Arrays.copyOf(chosen, count);
    }

    /**
     * Drops links of a node that has too many, the farthest first. It starts with those that are not diverse, and drops a few
     * more than it must, so that the next link needs no pruning. A neighbour that has few links is not dropped, but
     * handed to another such neighbour if need be.
     */
    private void prune(int node, int level) {
        List<Match> linked = byDistance(node, store.links(node, level));
        IntPredicate isDiverse = diverseAmong(linked, level);
        int max = maxLinks(level);
        boolean[] dropped = new boolean[linked.size()];
        int[] kept = store.links(node, level);
        int fewLinks = Math.max(max / 4, 2);
        for (int pass = 0; pass < 2; pass++) {
            int target = pass == 0 ? max - max / 8 : max;
            for (int index = linked.size() - 1; index >= 0 && kept.length > target; index--) {
                int neighbour = linked.get(index).node();
                if (!dropped[index]
                        && (pass > 0 || !isDiverse.test(index))
                        && store.links(neighbour, level).length > fewLinks) {
                    dropped[index] = true;
                    removeLink(neighbour, level, node);
                    kept = without(kept, neighbour);
                }
            }
        }
        for (int index = linked.size() - 1; kept.length > max; index--) {
            if (!dropped[index]) {
                int neighbour = linked.get(index).node();
                removeLink(neighbour, level, node);
                kept = without(kept, neighbour);
                int nearest = byDistance(neighbour, kept).get(0).node();
                if (indexOf(store.links(neighbour, level), nearest) < 0) {
                    addLink(neighbour, level, nearest);
                    addLink(nearest, level, neighbour);
                }
            }
        }
        setLinks(node, level, kept);
    }

    /** Links each node to the nearest one before it, unless it has such a link and enough links. */
    private void join(int[] nodes, int level) {
        int[][] links = new int[nodes.length][];
        Arrays.setAll(links, index -> store.links(nodes[index], level));
        List<Integer> crowded = new ArrayList<>();
        for (int index = 1; index < nodes.length; index++) {
            int partner = partnerFor(index, nodes, links, level);
            if (partner >= 0) {
                links[index] = with(links[index], nodes[partner]);
                links[partner] = with(links[partner], nodes[index]);
                setLinks(nodes[index], level, links[index]);
                setLinks(nodes[partner], level, links[partner]);
                crowded.add(nodes[partner]);
                crowded.add(nodes[index]);
            }
        }
        for (int node : crowded) {
            if (store.links(node, level).length > maxLinks(level)) {
                prune(node, level);
            }
        }
    }

    /** Returns the index of the node to link to, or -1. A node with room for the link goes before a nearer one. */
    private int partnerFor(int index, int[] nodes, int[][] links, int level) {
        Distance distance = distanceFrom(nodes[index]);
        boolean isJoined = false;
        int best = -1;
        boolean bestHasRoom = false;
        float bestDistance = 0;
        for (int other = Math.max(0, index - MAX_REPLACEMENTS_TRIED); other < index; other++) {
            boolean hasRoom = links[other].length < maxLinks(level);
            if (indexOf(links[index], nodes[other]) >= 0) {
                isJoined = true;
            } else if (hasRoom || !bestHasRoom) {
                float away = distance.to(store.vector(nodes[other]));
                if (best < 0 || hasRoom != bestHasRoom || away < bestDistance) {
                    best = other;
                    bestHasRoom = hasRoom;
                    bestDistance = away;
                }
            }
        }
        return isJoined && (!bestHasRoom || links[index].length >= maxLinks(level) * 3 / 4) ? -1 : best;
    }

    private int highestNeighbour(int[][] links, int otherwise) {
        int highest = otherwise;
        int mostLevels = 0;
        for (int[] level : links) {
            for (int neighbour : level) {
                int levels = store.links(neighbour).length;
                if (levels > mostLevels) {
                    highest = neighbour;
                    mostLevels = levels;
                }
            }
        }
        return highest;
    }

    private IntPredicate diverseAmong(List<Match> candidates, int level) {
        return DiverseNeighbours.among(candidates, maxLinks(level), space, store);
    }

    private List<Match> byDistance(int node, int[] others) {
        Distance distance = distanceFrom(node);
        List<Match> matches = new ArrayList<>(others.length);
        for (int other : others) {
            matches.add(new Match(other, distance.to(store.vector(other))));
        }
        matches.sort(GraphSearch.NEAREST_FIRST);
        return matches;
    }

    private Distance distanceFrom(int node) {
        return space.distanceFrom(store.vector(node));
    }

    /** Adds one direction of a link, and returns how many links the node then has at that level. */
    private int addLink(int node, int level, int target) {
        int[][] links = store.links(node);
        links[level] = with(links[level], target);
        store.setLinks(node, links);
        return links[level].length;
    }

    private void removeLink(int node, int level, int target) {
        int[][] links = store.links(node);
        links[level] = without(links[level], target);
        store.setLinks(node, links);
    }

    private void setLinks(int node, int level, int[] targets) {
        int[][] links = store.links(node);
        links[level] = targets;
        store.setLinks(node, links);
    }

    private static int[] with(int[] nodes, int node) {
        int[] longer = Arrays.copyOf(nodes, nodes.length + 1);
        longer[nodes.length] = node;
        return longer;
    }

    private static int[] without(int[] nodes, int node) {
        int index = indexOf(nodes, node);
        int[] shorter = Arrays.copyOf(nodes, nodes.length - 1);
        System.arraycopy(nodes, index + 1, shorter, index, shorter.length - index);
        return shorter;
    }

    private static int indexOf(int[] nodes, int node) {
        for (int index = 0; index < nodes.length; index++) {
            if (nodes[index] == node) {
                return index;
            }
        }
        return -1;
    }
}
