package io.mortise.engines.paged;

import java.nio.ByteBuffer;

/**
 * Records that something owns, and that go with it.
 *
 * @param length of a blob, in bytes
 */
record Reference(Kind kind, long id, int length) {

    /** What a reference to a blob takes: its id and its length. */
    static final int BLOB_BYTES = Long.BYTES + Integer.BYTES;

    enum Kind {
        /** One page, whose cells live on elsewhere. */
        PAGE,
        /** A page with all that its cells refer to. */
        SUBTREE,
        /** Bytes that never change, cut into records with consecutive ids. */
        BLOB
    }

    static Reference page(long id) {
        return new Reference(Kind.PAGE, id, 0);
    }

    static Reference subtree(long id) {
        return new Reference(Kind.SUBTREE, id, 0);
    }

    static Reference blob(long id, int length) {
        return new Reference(Kind.BLOB, id, length);
    }

    static Reference readBlob(ByteBuffer source) {
        return blob(source.getLong(), source.getInt());
    }

    ByteBuffer writeBlob(ByteBuffer target) {
        return target.putLong(id).putInt(length);
    }
}
