package io.mortise.search.index;

import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The IDs of the documents that have one value. Most values are in one document, which then needs no bitmap. */
public class Postings {

    private static final int NONE = -1;

    private int only = NONE;
    private int size;
    private @Nullable RoaringBitmap many;

    Postings() {}

    public final int size() {
        return size;
    }

    public final void addTo(RoaringBitmap target) {
        if (many != null) {
            target.or(many);
        } else if (only != NONE) {
            target.add(only);
        }
    }

    /** Adds those of the candidates that are in this list. The cost follows the smaller of the two. */
    public final void addTo(RoaringBitmap target, RoaringBitmap candidates) {
        if (many != null) {
            target.or(RoaringBitmap.and(many, candidates));
        } else if (only != NONE && candidates.contains(only)) {
            target.add(only);
        }
    }

    /** Returns about how many bytes the list has grown by. */
    final long add(int id) {
        long before = bytes();
        if (size == 0) {
            only = id;
            size = 1;
        } else if (only != id) {
            many = many == null ? RoaringBitmap.bitmapOf(only) : many;
            only = NONE;
            size += many.checkedAdd(id) ? 1 : 0;
        }
        return bytes() - before;
    }

    /** Returns about how many bytes the list has shrunk by. */
    final long remove(int id) {
        long before = bytes();
        if (only == id) {
            only = NONE;
            size = 0;
        } else if (many != null && many.checkedRemove(id) && --size == 1) {
            only = many.first();
            many = null;
        }
        return before - bytes();
    }

    private long bytes() {
        return many == null ? 0 : 160 + 3L * size;
    }
}
