package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Hasher;
import io.mortise.spi.io.FileSync;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.stream.LongStream;
import java.util.zip.CRC32C;

/**
 * The file that a store writes when it is kept or makes a checkpoint, and from which it reopens without reading a record.
 * It is a file since a full record store could not take it. Reopening removes it, so files that were not kept since are
 * refused.
 *
 * <pre>
 * | "MORTPAGE" | version | page size | partitions | a known text's hash | next id | implied zeros | each partition |
 * | garbage: kind, id and length of each item | CRC-32C of all before |
 * </pre>
 *
 * Each number outside the partitions has 8 bytes. Version 2 ends after the partitions, and is still read.
 */
final class StoreManifest {

    private static final Bytes MAGIC = Bytes.of("MORTPAGE");
    private static final long VERSION = 3;
    private static final long VERSION_WITHOUT_CHECKSUM = 2;
    private static final String NAME = "manifest";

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
        Files.write(file(), encode());
    }

    /** Writes an encoded manifest to the folder of a checkpoint, and syncs it. */
    static void addTo(Path checkpoint, byte[] content) {
        try {
            FileSync.file(Files.write(checkpoint.resolve(NAME), content));
            FileSync.folder(checkpoint);
        } catch (IOException e) {
            throw new CompletionException(e);
        }
    }

    byte[] encode() {
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        LongStream state = LongStream.of(pages.nextId(), pages.impliedZeros());
        long[] head = LongStream.concat(LongStream.of(identity(VERSION)), state).toArray();
        content.writeBytes(BigEndian.pack(head).toArray());
        partitions.forEach(partition -> content.writeBytes(partition.save()));
        for (RecordReference item : pages.allGarbage()) {
            content.writeBytes(BigEndian.pack(item.kind().ordinal(), item.id(), item.length())
                    .toArray());
        }
        content.writeBytes(
                BigEndian.pack(checksum(ByteBuffer.wrap(content.toByteArray()))).toArray());
        return content.toByteArray();
    }

    void read() throws IOException {
        if (!Files.exists(file())) {
            throw new IOException("the store was not closed cleanly");
        }
        ByteBuffer source = ByteBuffer.wrap(Files.readAllBytes(file()));
        long version = source.limit() < 2 * Long.BYTES ? VERSION : source.getLong(Long.BYTES);
        if (version == VERSION) {
            takeChecksum(source);
        }
        long[] expected = identity(version == VERSION_WITHOUT_CHECKSUM ? version : VERSION);
        for (int field = 0; field < expected.length; field++) {
            if (source.getLong() != expected[field]) {
                throw new IOException("the store was written with another " + FIELDS.get(field));
            }
        }
        pages.resumeAt(source.getLong());
        pages.addImpliedZeros(source.getLong());
        partitions.forEach(partition -> partition.restore(source));
        while (source.hasRemaining()) {
            RecordReference.Kind kind = RecordReference.Kind.values()[(int) source.getLong()];
            pages.freeLater(List.of(new RecordReference(kind, source.getLong(), (int) source.getLong())));
        }
    }

    void remove() throws IOException {
        Files.delete(file());
    }

    /** Checks the checksum at the buffer's end, and cuts it off. */
    private void takeChecksum(ByteBuffer source) throws IOException {
        int end = source.limit() - Long.BYTES;
        if (end < 0 || source.getLong(end) != checksum(source.slice(0, end))) {
            throw new IOException(file() + " is damaged");
        }
        source.limit(end);
    }

    private static long checksum(ByteBuffer content) {
        CRC32C checksum = new CRC32C();
        checksum.update(content);
        return checksum.getValue();
    }

    private long[] identity(long version) {
        return new long[] {
            BigEndian.number(MAGIC, 0), version, pages.sizes.pageSize(), partitions.size(), hasher.keyHash(MAGIC)
        };
    }

    private Path file() {
        return pages.records.folder.resolve(NAME);
    }
}
