package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;

/**
 * A long run of bytes as chunks in a tree, so that a part can be read or written without the rest. A chunk that is missing
 * or short stands for zeros, and no chunk ends in a zero. So a sparse bitmap takes as little room when it is loaded from an
 * RDB file as when it was made.
 *
 * @param prefix what the keys of this run's chunks start with, followed by the chunk's 8-byte number
 */
record ChunkedBytes(BTree tree, Bytes prefix, int chunkSize) {

    Bytes read(int offset, int count) {
        byte[] target = new byte[count];
        long end = tree.countBelow(keyOf(((long) offset + count + chunkSize - 1) / chunkSize));
        for (long rank = tree.countBelow(keyOf(offset / chunkSize)); rank < end; rank++) {
            Bytes key = tree.key(rank);
            int start = (int) BigEndian.number(key.slice(prefix.length(), key.length()), 0) * chunkSize;
            Bytes chunk = tree.value(rank);
            int from = Math.max(offset - start, 0);
            int to = Math.min(offset + count - start, chunk.length());
            if (from < to) {
                chunk.slice(from, to).copyTo(target, start + from - offset);
            }
        }
        return Bytes.wrap(target);
    }

    /** Returns by how much the chunks' total length has grown. */
    int write(int offset, Bytes bytes) {
        int growth = 0;
        int done = 0;
        while (done < bytes.length()) {
            int within = (offset + done) % chunkSize;
            Bytes part = bytes.slice(done, done + Math.min(chunkSize - within, bytes.length() - done));
            growth += writeChunk(keyOf((offset + done) / chunkSize), within, part);
            done += part.length();
        }
        return growth;
    }

    void removeAll() {
        tree.remove(tree.countBelow(keyOf(0)), tree.countBelow(keyOf(Long.MAX_VALUE)));
    }

    /** A copy of the old bytes with a part overwritten, extended with zeros as needed. */
    static Bytes overlay(Bytes old, int offset, Bytes bytes) {
        byte[] array = new byte[Math.max(old.length(), offset + bytes.length())];
        old.copyTo(array, 0);
        bytes.copyTo(array, offset);
        return Bytes.wrap(array);
    }

    private int writeChunk(Bytes key, int within, Bytes part) {
        long rank = tree.find(key);
        Bytes old = rank < 0 ? Bytes.EMPTY : tree.value(rank);
        Bytes chunk =
                withoutLastZeros(within == 0 && part.length() >= old.length() ? part : overlay(old, within, part));
        if (rank >= 0 && chunk.isEmpty()) {
            tree.remove(rank, rank + 1);
        } else if (rank >= 0) {
            tree.setValue(rank, chunk);
        } else if (!chunk.isEmpty()) {
            tree.insert(~rank, key, chunk);
        }
        return chunk.length() - old.length();
    }

    private Bytes keyOf(long chunk) {
        return overlay(prefix, prefix.length(), BigEndian.pack(chunk));
    }

    private static Bytes withoutLastZeros(Bytes bytes) {
        int end = bytes.length();
        while (end > 0 && bytes.at(end - 1) == 0) {
            end--;
        }
        return bytes.slice(0, end);
    }
}
