package io.mortise.engines.paged;

import java.nio.ByteBuffer;

/**
 * A reference to records that are freed together with their owner.
 *
 * @param length of a blob, in bytes
 */
record RecordReference(Kind kind, long id, int length) {

    /** The stored size of a reference to a blob: its id and its length. */
    static final int BLOB_BYTES = Long.BYTES + Integer.BYTES;

    enum Kind {
        /** One page alone. Its cells have moved to another page. */
        PAGE,
        /** A page with all that its cells refer to. */
        SUBTREE,
        /** Bytes that never change, cut into records with consecutive ids. */
        BLOB
    }

    static RecordReference page(long id) {
        return new RecordReference(Kind.PAGE, id, 0);
    }

    static RecordReference subtree(long id) {
        return new RecordReference(Kind.SUBTREE, id, 0);
    }

    static RecordReference blob(long id, int length) {
        return new RecordReference(Kind.BLOB, id, length);
    }

    static RecordReference readBlob(ByteBuffer source) {
        return blob(source.getLong(), source.getInt());
    }

    ByteBuffer writeBlob(ByteBuffer target) {
        return target.putLong(id).putInt(length);
    }
}
