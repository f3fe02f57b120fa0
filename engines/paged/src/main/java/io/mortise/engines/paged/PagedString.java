package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StringValue;
import io.mortise.engines.common.Encodings;
import java.nio.ByteBuffer;
import java.util.Objects;

/**
 * A string. A short one lies in its key's record. A long one is {@link ChunkedBytes}. The zeros that those
 * leave out count as used all the same; see {@link PageManager#impliedZeros}.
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
        return chunks().read(offset, count);
    }

    @Override
    public void write(int offset, Bytes bytes) {
        space.pages.checkWritable();
        int end = offset + bytes.length();
        if (form == CHUNKED || end > space.pages.sizes.maxString()) {
            writeLong(offset, bytes);
        } else {
            content = ChunkedBytes.overlay(content, offset, bytes);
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
            inChunks += chunks().write(0, content);
            content = Bytes.EMPTY;
        }
        inChunks += chunks().write(offset, bytes);
        length = Math.max(length, offset + bytes.length());
        space.pages.addImpliedZeros(impliedZeros() - zerosBefore);
    }

    private ChunkedBytes chunks() {
        return new ChunkedBytes(trees().get(0), Bytes.EMPTY, space.pages.sizes.pageSize());
    }
}
