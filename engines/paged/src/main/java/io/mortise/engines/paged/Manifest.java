package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;

/**
 * The file that a store writes when it is kept, and from which it reopens without reading a record. It is a file since
 * a full record store could not take it. Reopening removes it, so files that were not kept since are refused.
 *
 * <pre>
 * | "MORTPAGE" | version | page size | partitions | a known text's hash | next id | implied zeros | each partition |
 * </pre>
 *
 * Each field before the partitions has 8 bytes.
 */
final class Manifest {

    private static final Bytes MAGIC = Bytes.of("MORTPAGE");
    private static final long VERSION = 2;

    /** What the numbers before the next id stand for. */
    private static final List<String> FIELDS =
            List.of("format", "format version", "page size", "number of partitions", "hash seed or cluster mode");

    private Manifest() {}

    static void write(Pages pages, List<PagedPartition> partitions) throws IOException {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        LongStream state = LongStream.of(pages.nextId(), pages.impliedZeros.sum());
        long[] head = LongStream.concat(LongStream.of(identity(pages, partitions)), state)
                .toArray();
        content.writeBytes(Packing.pack(head).toArray());
        partitions.forEach(partition -> content.writeBytes(partition.save()));
        Files.write(file(pages), content.toByteArray());
    }

    static void read(Pages pages, List<PagedPartition> partitions) throws IOException {
        if (!Files.exists(file(pages))) {
            throw new IOException("the store was not closed cleanly");
        }
        ByteBuffer source = ByteBuffer.wrap(Files.readAllBytes(file(pages)));
        long[] expected = identity(pages, partitions);
        for (int field = 0; field < expected.length; field++) {
            if (source.getLong() != expected[field]) {
                throw new IOException("the store was written with another " + FIELDS.get(field));
            }
        }
        pages.resumeAt(source.getLong());
        pages.impliedZeros.add(source.getLong());
        partitions.forEach(partition -> partition.restore(source));
    }

    static void remove(Pages pages) throws IOException {
        Files.delete(file(pages));
    }

    private static long[] identity(Pages pages, List<PagedPartition> partitions) {
        return new long[] {
            Packing.number(MAGIC, 0), VERSION, pages.geometry.pageSize(), partitions.size(), pages.hasher.keyHash(MAGIC)
        };
    }

    private static Path file(Pages pages) {
        return pages.records.folder.resolve("manifest");
    }
}
