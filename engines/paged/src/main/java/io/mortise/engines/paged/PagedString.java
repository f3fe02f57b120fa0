package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StringValue;
import io.mortise.engines.common.Encodings;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * A string. A short one lies in its key's record. A long one is a tree of chunks by their number, where a chunk that is
 * missing or short stands for zeros. No chunk ends in a zero, so a sparse bitmap takes as little room when it is loaded
 * from an RDB file as when it was made. Its zeros count as used all the same; see {@link PageManager#impliedZeros}.
 *
 * <pre>
 * | WHOLE or EDITED | bytes |      | CHUNKED | length: 4 | bytes in chunks: 4 | root |
 * </pre>
 */
final class PagedString extends PagedValue implements StringValue {

    private static final byte WHOLE = 0;
    private static final byte EDITED = 1;
    private static final byte CHUNKED = 2;

    private byte form;
    private Bytes content = Bytes.EMPTY;
    private int length;
    private int inChunks;

    PagedString(PageSpace space, Bytes stored) {
        super(space);
        form = stored.at(0);
        if (form == CHUNKED) {
            ByteBuffer source = BigEndian.buffer(stored.slice(1, stored.length()));
            length = source.getInt();
            inChunks = source.getInt();
            readTrees(source, 1);
        } else {
            content = stored.slice(1, stored.length());
            length = content.length();
        }
    }

    /** Whether the stored form is that of a long string, which has no pages if it is all zeros. */
    static boolean isLong(Bytes stored) {
        return stored.at(0) == CHUNKED;
    }

    /** Sets a string that is still empty. The caller has checked that there is room. */
    void fill(Bytes bytes) {
        if (bytes.length() <= space.pages.sizes.maxString()) {
            content = bytes.copy();
            length = bytes.length();
        } else {
            writeLong(0, bytes);
        }
    }

    @Override
    public long size() {
        return length;
    }

    @Override
    public Bytes read(int offset, int count) {
        if (form != CHUNKED) {
            return content.slice(offset, offset + count);
        }
        Objects.checkFromIndexSize(offset, count, length);
        byte[] target = new byte[count];
        BTree chunks = trees().get(0);
        long end = chunks.countBelow(BigEndian.pack(space.pages.sizes.chunks(offset + count)));
        for (long rank = chunks.countBelow(BigEndian.pack(offset / chunkSize())); rank < end; rank++) {
            int start = (int) BigEndian.number(chunks.key(rank), 0) * chunkSize();
            Bytes chunk = chunks.value(rank);
            int from = Math.max(offset - start, 0);
            int to = Math.min(offset + count - start, chunk.length());
            if (from < to) {
                chunk.slice(from, to).copyTo(target, start + from - offset);
            }
        }
        return Bytes.wrap(target);
    }

    @Override
    public void write(int offset, Bytes bytes) {
        space.pages.checkWritable();
        int end = offset + bytes.length();
        if (form == CHUNKED || end > space.pages.sizes.maxString()) {
            writeLong(offset, bytes);
        } else {
            content = overlay(content, offset, bytes);
            length = content.length();
            form = EDITED;
        }
        space.changed();
    }

    @Override
    long impliedZeros() {
        return form == CHUNKED ? length - inChunks : 0;
    }

    @Override
    String encoding() {
        return form == WHOLE ? Encodings.ofString(content) : Encodings.RAW;
    }

    @Override
    int headerLength() {
        return 1 + (form == CHUNKED ? 2 * Integer.BYTES : length);
    }

    @Override
    void writeHeader(ByteBuffer target) {
        target.put(form);
        if (form == CHUNKED) {
            target.putInt(length).putInt(inChunks);
        } else {
            BigEndian.put(target, content);
        }
    }

    private void writeLong(int offset, Bytes bytes) {
        long zerosBefore = impliedZeros();
        if (form != CHUNKED) {
            form = CHUNKED;
            readTrees(ByteBuffer.wrap(BTreeNode.EMPTY_LEAF.array()), 1);
            writeChunks(0, content);
            content = Bytes.EMPTY;
        }
        writeChunks(offset, bytes);
        length = Math.max(length, offset + bytes.length());
        space.pages.addImpliedZeros(impliedZeros() - zerosBefore);
    }

    private void writeChunks(int offset, Bytes bytes) {
        int done = 0;
        while (done < bytes.length()) {
            int within = (offset + done) % chunkSize();
            Bytes part = bytes.slice(done, Math.min(done + chunkSize() - within, bytes.length()));
            writeChunk(BigEndian.pack((offset + done) / chunkSize()), within, part);
            done += part.length();
        }
    }

    private void writeChunk(Bytes number, int within, Bytes part) {
        BTree chunks = trees().get(0);
        long rank = chunks.find(number);
        Bytes old = rank < 0 ? Bytes.EMPTY : chunks.value(rank);
        Bytes chunk =
                withoutLastZeros(within == 0 && part.length() >= old.length() ? part : overlay(old, within, part));
        if (rank >= 0 && chunk.isEmpty()) {
            chunks.remove(rank, rank + 1);
        } else if (rank >= 0) {
            chunks.setValue(rank, chunk);
        } else if (!chunk.isEmpty()) {
            chunks.insert(~rank, number, chunk);
        }
        inChunks += chunk.length() - old.length();
    }

    private int chunkSize() {
        return space.pages.sizes.pageSize();
    }

    private static Bytes overlay(Bytes old, int offset, Bytes bytes) {
        byte[] array = new byte[Math.max(old.length(), offset + bytes.length())];
        old.copyTo(array, 0);
        bytes.copyTo(array, offset);
        return Bytes.wrap(array);
    }

    private static Bytes withoutLastZeros(Bytes bytes) {
        int end = bytes.length();
        while (end > 0 && bytes.at(end - 1) == 0) {
            end--;
        }
        return bytes.slice(0, end);
    }
}
