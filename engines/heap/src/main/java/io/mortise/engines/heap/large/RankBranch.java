package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import java.util.Arrays;

/**
 * A node with children. An entry's order and key are a bound: above all records of the children before, and at most
 * those of its own. Its item is the number of records under the child.
 */
final class RankBranch extends RankNode {

    private static final int REFERENCES_PER_LINE = 16;

    private RankNode[] children = {};
    private Bytes[] keys = {};

    RankBranch(int generation) {
        super(generation);
    }

    @Override
    RankNode emptySibling(int newGeneration) {
        return new RankBranch(newGeneration);
    }

    @Override
    Bytes key(int index, RecordLog log) {
        return keys[index];
    }

    @Override
    long size() {
        return sizeBefore(count());
    }

    RankNode child(int index) {
        return children[index];
    }

    void setChild(int index, RankNode child) {
        children[index] = child;
    }

    /** The index of the child where the entry belongs. */
    int childFor(long order, Bytes key, RecordLog log) {
        return search(1, order, key, true, log) - 1;
    }

    /** The index of the child that holds the rank. */
    int childAt(long rank) {
        int index = 0;
        for (long passed = item(0); passed <= rank; passed += item(index)) {
            index++;
        }
        return index;
    }

    /** The number of records under the children before the index. */
    long sizeBefore(int index) {
        long size = 0;
        for (int before = 0; before < index; before++) {
            size += item(before);
        }
        return size;
    }

    void addToSize(int index, long records) {
        setItem(index, item(index) + records);
    }

    void insertChild(int index, long order, Bytes key, RankNode child) {
        insert(index, order, child.size());
        keys[index] = key;
        children[index] = child;
    }

    @Override
    long touchEntries() {
        long loaded = 0;
        for (int index = 0; index < count(); index += REFERENCES_PER_LINE) {
            loaded += children[index] == null ? 1 : 0;
        }
        return loaded + super.touchEntries();
    }

    @Override
    void copyEntries(int from, RankNode target, int to, int length) {
        super.copyEntries(from, target, to, length);
        System.arraycopy(children, from, ((RankBranch) target).children, to, length);
        System.arraycopy(keys, from, ((RankBranch) target).keys, to, length);
    }

    @Override
    void resize(int capacity) {
        super.resize(capacity);
        children = Arrays.copyOf(children, capacity);
        keys = Arrays.copyOf(keys, capacity);
    }

    @Override
    void clearReferences(int from, int to) {
        Arrays.fill(children, from, to, null);
        Arrays.fill(keys, from, to, null);
    }
}
