package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;

/** A node whose items are the addresses of records. */
final class RankLeaf extends RankNode {

    RankLeaf(int generation) {
        super(generation);
    }

    @Override
    RankNode emptySibling(int newGeneration) {
        return new RankLeaf(newGeneration);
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
