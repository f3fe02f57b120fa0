package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.StreamId;
import io.mortise.api.value.StreamValue;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import org.jspecify.annotations.Nullable;

/**
 * Fills a key so that the journal's records of it make the same value again.
 *
 * <p>An id can stay pending after its entry has left the stream, but no command makes it pending while the entry is
 * absent. Each such id therefore gets a placeholder, which is removed once the groups are complete.
 */
final class Restorer extends KeyFiller {

    private static final List<Bytes> PLACEHOLDER = List.of(Bytes.EMPTY, Bytes.EMPTY);

    private final NavigableSet<StreamId> pendingIds;
    private final List<StreamId> deleted = new ArrayList<>();
    private StreamId newest = StreamId.MIN;
    private long trimmed;
    private @Nullable Runnable history;

    Restorer(NavigableSet<StreamId> pendingIds) {
        super(Long.MIN_VALUE);
        this.pendingIds = pendingIds;
    }

    @Override
    public void entry(StreamId id, List<Bytes> fields) {
        addPlaceholders(id, false);
        super.entry(id, fields);
        newest = id;
    }

    @Override
    public void history(StreamId lastId, long entriesAdded, StreamId maxDeletedId) {
        addPlaceholders(lastId, true);
        history = () -> super.history(lastId, entriesAdded, maxDeletedId);
    }

    /** Removes the placeholders of a stream, and gives it its history. */
    void settleStream() {
        if (history != null) {
            StreamValue stream = stream();
            deleted.forEach(stream::remove);
            stream.trim(stream.size() - trimmed, StreamId.MIN);
            history.run();
        }
    }

    /** Those before the first entry are trimmed, since {@code XSETID} cannot make a stream forget every deletion. */
    private void addPlaceholders(StreamId upTo, boolean inclusive) {
        for (StreamId id : pendingIds.subSet(newest, false, upTo, inclusive)) {
            super.entry(id, PLACEHOLDER);
            if (newest.equals(StreamId.MIN)) {
                trimmed++;
            } else {
                deleted.add(id);
            }
        }
    }
}
