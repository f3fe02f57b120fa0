package io.mortise.vectorsets;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.SortedMapValue;
import io.mortise.vectorindex.GraphStore;
import io.mortise.vectorindex.Quantization;
import io.mortise.vectorindex.VectorIndex;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads and checks one set in the form that {@link VectorSetCodec} describes. A link may name a node that comes later, so the
 * links are kept until all nodes have been read.
 */
final class VectorSetReader {

    private static final int MAX_LINKS = 4 * Shape.MAX_M;
    private static final int FORM_SHIFT = 24;

    private final RdbCodec.Input input;

    /** Numbers the file's ids in the order in which they are first mentioned. */
    private final Map<Long, Integer> mentions = new HashMap<>();

    private final List<Integer> mentionOfNode = new ArrayList<>();
    private final List<int[][]> links = new ArrayList<>();

    VectorSetReader(RdbCodec.Input input) {
        this.input = input;
    }

    void readInto(SortedMapValue map) {
        int dimensions = within(input.integer(), 1, Shape.MAX_DIMENSIONS, "the number of dimensions");
        int size = within(input.integer(), 1, Integer.MAX_VALUE, "the number of elements");
        long settings = input.integer();
        Quantization quantization =
                Shape.QUANTIZATIONS.get(within(settings & 0xff, 0, Shape.QUANTIZATIONS.size() - 1, "the quantization"));
        long savedM = settings >>> Byte.SIZE;
        int m = savedM == 0 ? Shape.DEFAULT_M : within(savedM, Shape.MIN_M, Shape.MAX_M, "M");
        int flags = within(input.integer(), 0, VectorSetCodec.PROJECTED | VectorSetCodec.HAS_ATTRIBUTES, "a flag");
        int inputDimensions = (flags & VectorSetCodec.PROJECTED) == 0
                ? 0
                : within(input.integer(), dimensions, Shape.MAX_DIMENSIONS, "the projection's number of dimensions");
        Shape shape = new Shape(dimensions, inputDimensions, quantization, m);
        if (shape.isProjected()) {
            Bytes matrix = input.string();
            require(matrix.length() == Projection.matrixBytes(shape), "the projection's matrix has the wrong length");
            map.put(Projection.FIELD, matrix);
        }
        VectorSet set = new VectorSet(map, shape);
        for (int node = 0; node < size; node++) {
            Bytes name = input.string();
            Bytes attributes = (flags & VectorSetCodec.HAS_ATTRIBUTES) == 0 ? Bytes.EMPTY : input.string();
            set.graph().setVector(node, readNode(set));
            require(set.addName(node, name, attributes), "two elements have the same name");
        }
        resolveLinks();
        storeLinks(set.graph());
    }

    /** Keeps the node's links, and returns its vector. */
    private Bytes readNode(VectorSet set) {
        Bytes components = input.string();
        long integersLeft = input.integer() - 3;
        mentionOfNode.add(mention(input.integer()));
        long description = input.integer();
        int form = within(description >>> FORM_SHIFT, 0, 1, "a node's form");
        int[][] levels = new int[1 + within(description & 0xff, 0, VectorIndex.MAX_LEVELS - 1, "a node's level")][];
        for (int level = 0; level < levels.length; level++) {
            levels[level] = new int[within(input.integer(), 0, MAX_LINKS, "a node's number of links")];
            input.integer();
            Arrays.setAll(levels[level], index -> mention(input.integer()));
            if (form == 1) {
                input.integer();
            }
            integersLeft -= 2L + levels[level].length + form;
        }
        require(integersLeft == 0, "a node has the wrong number of fields");
        links.add(levels);
        long floats = input.integer();
        boolean hasRange = set.shape().quantization() == Quantization.INT8;
        float range = hasRange ? Float.intBitsToFloat((int) (floats >>> Integer.SIZE)) : 0;
        return set.space().assemble(components, Float.intBitsToFloat((int) floats), range);
    }

    private int mention(long id) {
        Integer known = mentions.get(id);
        if (known != null) {
            return known;
        }
        mentions.put(id, mentions.size());
        return mentions.size() - 1;
    }

    /** Turns the links into sorted node numbers. */
    private void resolveLinks() {
        int[] nodeOfMention = new int[mentions.size()];
        Arrays.fill(nodeOfMention, VectorSet.ABSENT);
        for (int node = 0; node < links.size(); node++) {
            require(nodeOfMention[mentionOfNode.get(node)] == VectorSet.ABSENT, "two nodes have the same id");
            nodeOfMention[mentionOfNode.get(node)] = node;
        }
        require(mentions.size() == links.size(), "a link leads to no node");
        for (int[][] levels : links) {
            for (int[] level : levels) {
                Arrays.setAll(level, index -> nodeOfMention[level[index]]);
                Arrays.sort(level);
            }
        }
    }

    private void storeLinks(GraphStore graph) {
        int entry = 0;
        for (int node = 0; node < links.size(); node++) {
            int[][] levels = links.get(node);
            for (int level = 0; level < levels.length; level++) {
                int previous = VectorSet.ABSENT;
                for (int linked : levels[level]) {
                    int[][] theirs = links.get(linked);
                    require(linked != node && linked != previous, "a link is repeated, or leads to its own node");
                    require(
                            level < theirs.length && Arrays.binarySearch(theirs[level], node) >= 0,
                            "a link goes only one way");
                    previous = linked;
                }
            }
            graph.setLinks(node, levels);
            entry = levels.length > links.get(entry).length ? node : entry;
        }
        graph.setEntry(entry);
    }

    private static int within(long number, int least, int most, String what) {
        if (number < least || number > most) {
            throw new IllegalArgumentException(what + " is out of range");
        }
        return (int) number;
    }

    private static void require(boolean isSound, String damage) {
        if (!isSound) {
            throw new IllegalArgumentException(damage);
        }
    }
}
