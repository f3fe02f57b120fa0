package io.mortise.json.tree;

import io.mortise.api.bytes.Bytes;

/** A string in pages, so that an append touches only its end. Every page but the last is full. */
record LargeString(Blocks blocks, long id, int length) {

    /** A longer string is stored in pages. */
    static final int MAX_INLINE = Encoding.MAX_BYTES / 2;

    /** A page fits in one record of the engines that store data on disk. */
    private static final int PAGE_BYTES = 4000;

    static LargeString create(Blocks blocks, Bytes content) {
        return new LargeString(blocks, blocks.newId(), 0).append(content);
    }

    static LargeString decode(Blocks blocks, byte[] array, int at) {
        return new LargeString(
                blocks,
                Encoding.getLong(array, at + Encoding.ID_OFFSET),
                Encoding.getInt(array, at + Encoding.SIZE_OFFSET));
    }

    void encode(ByteBuilder target) {
        target.add(Encoding.LARGE_STRING).addNumber(id, Long.BYTES).addNumber(length, Integer.BYTES);
    }

    Bytes content() {
        if (length <= PAGE_BYTES) {
            return blocks.get(Blocks.field(id, 0));
        }
        blocks.limits.requireRoom(1, length);
        byte[] content = new byte[length];
        for (int page = 0; page < pages(); page++) {
            blocks.get(Blocks.field(id, page)).copyTo(content, page * PAGE_BYTES);
        }
        return Bytes.wrap(content);
    }

    LargeString append(Bytes more) {
        int newLength = Math.addExact(length, more.length());
        for (int done = 0; done < more.length(); ) {
            Bytes field = Blocks.field(id, (length + done) / PAGE_BYTES);
            Bytes old = (length + done) % PAGE_BYTES == 0 ? Bytes.EMPTY : blocks.get(field);
            int part = Math.min(more.length() - done, PAGE_BYTES - old.length());
            blocks.put(field, ByteBuilder.concat(old, more.slice(done, done + part), Bytes.EMPTY));
            done += part;
        }
        return new LargeString(blocks, id, newLength);
    }

    void delete() {
        for (int page = 0; page < pages(); page++) {
            blocks.remove(Blocks.field(id, page));
        }
    }

    private int pages() {
        return (length - 1) / PAGE_BYTES + 1;
    }
}
