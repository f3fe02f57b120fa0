package io.mortise.engines.paged;

import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The pages that an engine's stores have used recently, up to a number of bytes. A changed page is written to its store
 * only when it is evicted. Pages never change in place, so a reader can go on using an evicted page.
 *
 * <p>In a large collection most leaves are used once and not again for long. Keeping them would push out the branches,
 * and have the collector copy each one. So a leaf that finds the cache full is on probation: the next such leaf evicts it. A leaf that is read again soon after that is cached normally.
 *
 * <p>The cache is split into stripes, each under its own monitor. A page's record is only ever touched under that
 * monitor, so any thread may push out any store's page.
 */
final class PageCache {

    private static final int STRIPE_BITS = 6;

    /** The objects around a page's array. */
    private static final int OVERHEAD = 128;

    /** A stripe remembers the id of one leaf on probation for this many bytes of its capacity. */
    private static final int BYTES_PER_PROBATION_ID = 2048;

    private final Stripe[] stripes = new Stripe[1 << STRIPE_BITS];

    PageCache(long bytes) {
        Arrays.setAll(stripes, index -> new Stripe(bytes >> STRIPE_BITS));
    }

    /** One store's view of the cache. */
    final class StoreView {
        private final BufferedRecords records;
        private final AtomicLong growth = new AtomicLong();

        StoreView(BufferedRecords records) {
            this.records = records;
        }

        BTreeNode read(long id) {
            return stripeOf(id).read(new CacheKey(this, id));
        }

        void write(long id, BTreeNode node) {
            stripeOf(id).write(new CacheKey(this, id), node);
        }

        void remove(long id) {
            stripeOf(id).remove(new CacheKey(this, id));
        }

        /** By about how many bytes the store will grow when its changed pages are written. */
        long growth() {
            return growth.get();
        }

        /** Takes all of the store's pages out of the cache, with or without writing the changed ones. */
        void evictAll(boolean write) {
            for (Stripe stripe : stripes) {
                stripe.evictAll(this, write);
            }
        }

        /** Writes the store's changed pages, and keeps them in the cache. */
        void writeAll() {
            for (Stripe stripe : stripes) {
                stripe.writeAll(this);
            }
        }

        private Stripe stripeOf(long id) {
            return stripes[(int) id & (stripes.length - 1)];
        }
    }

    private record CacheKey(StoreView view, long id) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof CacheKey that && id == that.id && view == that.view;
        }

        @Override
        public int hashCode() {
            return (int) (id >>> STRIPE_BITS);
        }
    }

    private static final class CachedPage {
        final BTreeNode node;

        /** The length that its record has in the store, as far as is known. */
        final int storedLength;

        final boolean dirty;

        /** Gives the page a second chance at eviction. Moving a page at each use would cost cache misses on its neighbours. */
        boolean referenced;

        CachedPage(BTreeNode node, int storedLength, boolean dirty) {
            this.node = node;
            this.storedLength = storedLength;
            this.dirty = dirty;
        }
    }

    private static final class Stripe {
        private final Map<CacheKey, CachedPage> pages = new LinkedHashMap<>();

        /** The ids of the latest leaves on probation, by hash. Those of two stores may be confused, which does no harm. */
        private final long[] recentlyOnProbation;

        private @Nullable CacheKey onProbation;
        private long freeBytes;

        Stripe(long freeBytes) {
            this.freeBytes = freeBytes;
            this.recentlyOnProbation = new long[(int) (freeBytes / BYTES_PER_PROBATION_ID) + 1];
        }

        synchronized BTreeNode read(CacheKey key) {
            CachedPage page = pages.get(key);
            if (page == null) {
                BTreeNode node = new BTreeNode(key.view.records.require(key.id));
                page = new CachedPage(node, node.length(), false);
                startProbation(key, node);
                insert(key, page);
            } else {
                page.referenced = true;
            }
            return page.node;
        }

        synchronized void write(CacheKey key, BTreeNode node) {
            CachedPage old = pages.get(key);
            CachedPage page = new CachedPage(node, old == null ? 0 : old.storedLength, true);
            if (old == null) {
                startProbation(key, node);
            } else {
                count(key, old, -1);
                page.referenced = true;
            }
            insert(key, page);
        }

        synchronized void remove(CacheKey key) {
            CachedPage old = pages.remove(key);
            if (old != null) {
                count(key, old, -1);
            }
            key.view.records.remove(key.id);
        }

        synchronized void evictAll(StoreView view, boolean write) {
            Iterator<Map.Entry<CacheKey, CachedPage>> walk = pages.entrySet().iterator();
            while (walk.hasNext()) {
                Map.Entry<CacheKey, CachedPage> next = walk.next();
                if (next.getKey().view == view) {
                    release(next.getKey(), next.getValue(), write);
                    walk.remove();
                }
            }
        }

        synchronized void writeAll(StoreView view) {
            pages.replaceAll((key, page) -> {
                if (key.view != view || !page.dirty) {
                    return page;
                }
                release(key, page, true);
                CachedPage written = new CachedPage(page.node, page.node.length(), false);
                written.referenced = page.referenced;
                count(key, written, 1);
                return written;
            });
        }

        /** Puts a new leaf on probation and evicts the previous one, unless there is room or the leaf was seen recently. */
        private void startProbation(CacheKey key, BTreeNode node) {
            int slot = Math.floorMod(key.hashCode(), recentlyOnProbation.length);
            if (!node.isLeaf() || freeBytes >= node.length() + OVERHEAD || recentlyOnProbation[slot] == key.id) {
                return;
            }
            recentlyOnProbation[slot] = key.id;
            if (onProbation != null) {
                CachedPage last = pages.get(onProbation);
                if (last != null) {
                    evict(onProbation, last);
                }
            }
            onProbation = key;
        }

        private void insert(CacheKey key, CachedPage page) {
            pages.put(key, page);
            count(key, page, 1);
            while (freeBytes < 0) {
                Map.Entry<CacheKey, CachedPage> oldest =
                        pages.entrySet().iterator().next();
                if (oldest.getValue().referenced) {
                    requeue(oldest.getKey(), oldest.getValue());
                } else {
                    evict(oldest.getKey(), oldest.getValue());
                }
            }
        }

        private void requeue(CacheKey key, CachedPage page) {
            page.referenced = false;
            pages.remove(key);
            pages.put(key, page);
        }

        private void evict(CacheKey key, CachedPage page) {
            release(key, page, true);
            pages.remove(key);
        }

        private void release(CacheKey key, CachedPage page, boolean write) {
            if (write && page.dirty) {
                key.view.records.put(key.id, page.node.array());
            }
            count(key, page, -1);
        }

        private void count(CacheKey key, CachedPage page, long sign) {
            freeBytes -= sign * (page.node.length() + OVERHEAD);
            if (page.dirty) {
                key.view.growth.addAndGet(sign * (page.node.length() - page.storedLength));
            }
        }
    }
}
