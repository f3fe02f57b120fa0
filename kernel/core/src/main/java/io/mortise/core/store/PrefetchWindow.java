package io.mortise.core.store;

import io.mortise.api.engine.Entry;
import io.mortise.api.engine.PrefetchedKeys;
import io.mortise.api.engine.Store;
import io.mortise.api.keyspace.Key;
import org.jspecify.annotations.Nullable;

/**
 * The keys that one thread's next commands will use, in order. They are collected, passed to the store together, and
 * then found one by one through the store's shortcut. A lookup that does not match the next key simply misses.
 */
public final class PrefetchWindow {

    /** The most keys in one window. */
    public static final int CAPACITY = 128;

    private final int[] slots = new int[CAPACITY];
    private final long[] hashes = new long[CAPACITY];
    private int collected;

    // The last prefetch. Its keys stay in the arrays until the next one is collected.
    private @Nullable Store store;
    private PrefetchedKeys shortcut = PrefetchedKeys.NONE;
    private int prefetched;
    private int next;

    /** The number of keys that wait for {@link #prefetch}, which is also the index of the next one. */
    public int collected() {
        return collected;
    }

    public void add(int slot, long hash) {
        prefetched = 0;
        slots[collected] = slot;
        hashes[collected] = hash;
        collected++;
    }

    /** Passes the collected keys to the store. A single key has no other whose cache miss it could overlap. */
    public void prefetch(Store target) {
        int count = collected;
        collected = 0;
        if (count > 1) {
            shortcut = target.prefetch(slots, hashes, count);
            store = target;
            prefetched = count;
        }
    }

    /** Says which key is likely to be looked up next. */
    public void seek(int index) {
        next = index;
    }

    /** The entry of a locked key, or null if the store has to be searched for it. */
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Entry find(Store current, Key key) {
        int index = next;
        if (index >= prefetched || hashes[index] != key.hash() || store != current) {
            return null;
        }
        next = index + 1;
        return shortcut.find(index, key);
    }

    /** Lets go of the store, which may be closed and unloaded before this thread has work again. */
    public void clear() {
        if (store != null) {
            store = null;
            shortcut = PrefetchedKeys.NONE;
        }
    }
}
