package io.mortise.engines.paged;

import java.util.NavigableMap;

/** A record store that can list its keys' records in order, so that the library needs no index of the keys. */
public interface OrderedRecordStore extends RecordStore {

    /**
     * The first {@code limit} records with ids from {@code first} to {@code last}, or all of them if there are fewer. The
     * caller may change the map. Both ids are negative, as those of keys are, and no record between them is being put or
     * removed.
     */
    NavigableMap<Long, byte[]> range(long first, long last, int limit);
}
