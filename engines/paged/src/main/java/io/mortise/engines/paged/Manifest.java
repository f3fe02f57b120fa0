package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import java.io.IOException;
import java.util.List;

/**
 * The records that a store writes when it is kept, and from which it reopens without reading any other. Record 0 says
 * how to read the rest, and one for each partition follows. They are removed on reopening, so files that were not kept
 * since are refused.
 *
 * <pre>
 * record 0:  | "MORTPAGE" | version | page size | partitions | a known text's hash | next id | implied zeros |
 * </pre>
 *
 * Each field has 8 bytes.
 */
final class Manifest {

    private static final Bytes MAGIC = Bytes.of("MORTPAGE");
    private static final long VERSION = 2;
    private static final long ID = 0;

    /** What the numbers before the next id stand for. */
    private static final List<String> FIELDS =
            List.of("format", "format version", "page size", "number of partitions", "hash seed or cluster mode");

    private Manifest() {}

    static void write(Pages pages, List<PagedPartition> partitions) {
        for (int index = 0; index < partitions.size(); index++) {
            pages.records.put(ID + 1 + index, partitions.get(index).save());
        }
        pages.records.put(ID, head(pages, partitions.size()).toArray());
    }

    static void read(Pages pages, List<PagedPartition> partitions) throws IOException {
        byte[] stored = pages.records.get(ID);
        if (stored == null) {
            throw new IOException("the store was not closed cleanly");
        }
        Bytes head = Bytes.wrap(stored);
        Bytes expected = head(pages, partitions.size());
        for (int field = 0; field < FIELDS.size(); field++) {
            if (Packing.number(head, field) != Packing.number(expected, field)) {
                throw new IOException("the store was written with another " + FIELDS.get(field));
            }
        }
        pages.resumeAt(Packing.number(head, FIELDS.size()));
        pages.impliedZeros.add(Packing.number(head, FIELDS.size() + 1));
        pages.records.remove(ID);
        for (int index = 0; index < partitions.size(); index++) {
            partitions.get(index).restore(pages.records.require(ID + 1 + index));
            pages.records.remove(ID + 1 + index);
        }
    }

    private static Bytes head(Pages pages, int partitions) {
        return Packing.pack(
                Packing.number(MAGIC, 0),
                VERSION,
                pages.geometry.pageSize(),
                partitions,
                pages.hasher.keyHash(MAGIC),
                pages.nextId(),
                pages.impliedZeros.sum());
    }
}
