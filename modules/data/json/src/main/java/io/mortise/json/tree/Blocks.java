package io.mortise.json.tree;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.SortedMapValue;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The blocks of a document's large values, as fields of the key's map. A small document has only the first field.
 *
 * <pre>
 * field               value
 * (empty)             the root value
 * | 0: 8 |            | last id: 8 | bytes in all blocks: 8 |
 * | id: 8 |           a node of an ItemTree
 * | id: 8 | page: 4 | a page of a LargeString or a NameIndex
 * </pre>
 *
 * Changes are kept aside until {@link #save}. So the views that the map has returned stay valid for the whole command,
 * each block is written once, and a command that fails leaves the key as it was.
 */
final class Blocks {

    /** The field of the root value. */
    static final Bytes ROOT = Bytes.EMPTY;

    private static final Bytes HEADER = field(0);

    /** The heap is checked each time that the changes have grown by this many bytes. */
    private static final int CHECK_INTERVAL = 1 << 20;

    final Limits limits;

    private final @Nullable SortedMapValue stored;

    /** No block is empty, so an empty value stands for a removed block. This is null until the first change. */
    private @Nullable Map<Bytes, Bytes> changes;

    private long lastId;
    private long bytes;
    private long pendingBytes;

    /** The blocks in that map, or those of a new document if it is null. */
    Blocks(@Nullable SortedMapValue stored, Limits limits) {
        this.stored = stored;
        this.limits = limits;
    }

    static Bytes field(long id) {
        byte[] field = new byte[Long.BYTES];
        Encoding.putLong(field, 0, id);
        return Bytes.wrap(field);
    }

    static Bytes field(long id, int page) {
        byte[] field = new byte[Long.BYTES + Integer.BYTES];
        Encoding.putLong(field, 0, id);
        Encoding.putInt(field, Long.BYTES, page);
        return Bytes.wrap(field);
    }

    /** Whether the document has been built anew, and not read from a key. */
    boolean isNew() {
        return stored == null;
    }

    /** Returns an existing block. */
    Bytes get(Bytes field) {
        Bytes changed = changes == null ? null : changes.get(field);
        return changed != null ? changed : requireNonNull(requireNonNull(stored).get(field));
    }

    /** Returns an existing block as bytes that may be changed in place. */
    Bytes writable(Bytes field) {
        if (!changes().containsKey(field)) {
            put(field, get(field).copy());
        }
        return get(field);
    }

    long newId() {
        changes();
        return ++lastId;
    }

    /** Sets a block. The content is kept, so it must be no view of the map. */
    void put(Bytes field, Bytes content) {
        Bytes pending = changes().put(field, content);
        int oldLength = pending != null ? pending.length() : stored == null ? 0 : Math.max(0, stored.length(field));
        bytes += content.length() - oldLength;
        long before = pendingBytes;
        pendingBytes += content.length() - (pending == null ? 0 : oldLength);
        if (pendingBytes / CHECK_INTERVAL > before / CHECK_INTERVAL) {
            limits.requireRoom(0, pendingBytes);
        }
    }

    void remove(Bytes field) {
        put(field, Bytes.EMPTY);
    }

    /** The length of all blocks. */
    long bytes() {
        return changes == null ? storedHeader(1) : bytes;
    }

    /** Refuses the changes if they make the document too large, or if the engine has no room for them. */
    void checkRoom(int rootLength) {
        if (changes != null && bytes > storedHeader(1)) {
            limits.checkDocumentSize(rootLength + bytes);
            limits.requireRoomToStore(pendingBytes);
        }
    }

    /** Writes the changes to the map that they belong to. */
    void save(SortedMapValue target) {
        if (changes == null) {
            return;
        }
        if (lastId != storedHeader(0) || bytes != storedHeader(1)) {
            ByteBuilder header = new ByteBuilder(2 * Long.BYTES, Limits.NONE);
            changes.put(
                    HEADER,
                    bytes == 0
                            ? Bytes.EMPTY
                            : header.addNumber(lastId, Long.BYTES)
                                    .addNumber(bytes, Long.BYTES)
                                    .bytes());
        }
        changes.forEach((field, content) -> {
            if (content.isEmpty()) {
                target.remove(field);
            } else {
                target.put(field, content);
            }
        });
    }

    private Map<Bytes, Bytes> changes() {
        if (changes == null) {
            lastId = storedHeader(0);
            bytes = storedHeader(1);
            changes = new TreeMap<>();
        }
        return changes;
    }

    private long storedHeader(int index) {
        Bytes header = stored == null ? null : stored.get(HEADER);
        return header == null ? 0 : Encoding.getLong(header.array(), header.offset() + index * Long.BYTES);
    }
}
