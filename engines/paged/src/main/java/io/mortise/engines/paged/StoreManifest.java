package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Hasher;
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
final class StoreManifest {

    private static final Bytes MAGIC = Bytes.of("MORTPAGE");
    private static final long VERSION = 2;

    /** What the numbers before the next id stand for. */
    private static final List<String> FIELDS =
            List.of("format", "format version", "page size", "number of partitions", "hash seed or cluster mode");

    private final PageManager pages;
    private final List<PagedPartition> partitions;
    private final Hasher hasher;

    StoreManifest(PageManager pages, List<PagedPartition> partitions, Hasher hasher) {
        this.pages = pages;
        this.partitions = partitions;
        this.hasher = hasher;
    }

    void write() throws IOException {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        LongStream state = LongStream.of(pages.nextId(), pages.impliedZeros());
        long[] head = LongStream.concat(LongStream.of(identity()), state).toArray();
        content.writeBytes(BigEndian.pack(head).toArray());
        partitions.forEach(partition -> content.writeBytes(partition.save()));
        Files.write(file(), content.toByteArray());
    }

    void read() throws IOException {
        if (!Files.exists(file())) {
            throw new IOException("the store was not closed cleanly");
        }
        ByteBuffer source = ByteBuffer.wrap(Files.readAllBytes(file()));
        long[] expected = identity();
        for (int field = 0; field < expected.length; field++) {
            if (source.getLong() != expected[field]) {
                throw new IOException("the store was written with another " + FIELDS.get(field));
            }
        }
        pages.resumeAt(source.getLong());
        pages.addImpliedZeros(source.getLong());
        partitions.forEach(partition -> partition.restore(source));
    }

    void remove() throws IOException {
        Files.delete(file());
    }

    private long[] identity() {
        return new long[] {
            BigEndian.number(MAGIC, 0), VERSION, pages.sizes.pageSize(), partitions.size(), hasher.keyHash(MAGIC)
        };
    }

    private Path file() {
        return pages.records.folder.resolve("manifest");
    }
}
