package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;

/** A node whose items are the addresses of records. */
final class Leaf extends Node {

    Leaf(int generation) {
        super(generation);
    }

    @Override
    Node emptySibling(int newGeneration) {
        return new Leaf(newGeneration);
    }

    @Override
    Bytes key(int index, RecordLog log) {
        return log.key(item(index));
    }

    @Override
    long size() {
        return count();
    }
}
