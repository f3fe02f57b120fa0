package io.mortise.engines.paged;

import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The pages that all of an engine's stores used lately, up to a number of bytes. A changed page is written to its store
 * only when it leaves. Pages never change in place, so one that has left stays good for whoever holds it.
 *
 * <p>In a large collection most leaves are used once and not again for long. Keeping them would push out the branches,
 * and have the collector copy each one. So a leaf that finds the cache full is only on trial: it leaves when the next
 * one comes, and gets a lasting place if it is soon wanted again.
 *
 * <p>The cache is split into stripes, each under its own monitor. A page's record is only ever touched under that
 * monitor, so any thread may push out any store's page.
 */
final class PageCache {

    private static final int STRIPE_BITS = 6;

    /** The objects around a page's array. */
    private static final int OVERHEAD = 128;

    /** A stripe remembers the id of one leaf on trial for so many bytes of its room. */
    private static final int BYTES_PER_TRIAL = 2048;

    private final Stripe[] stripes = new Stripe[1 << STRIPE_BITS];

    PageCache(long bytes) {
        Arrays.setAll(stripes, index -> new Stripe(bytes >> STRIPE_BITS));
    }

    /** One store's way into the cache. */
    final class Tenant {
        private final Records records;
        private final AtomicLong growth = new AtomicLong();

        Tenant(Records records) {
            this.records = records;
        }

        Node read(long id) {
            return stripeOf(id).read(new Address(this, id));
        }

        void write(long id, Node node) {
            stripeOf(id).write(new Address(this, id), node);
        }

        void remove(long id) {
            stripeOf(id).remove(new Address(this, id));
        }

        /** By about how many bytes the store will grow when its changed pages are written. */
        long growth() {
            return growth.get();
        }

        /** Takes all of the store's pages out of the cache, with or without writing the changed ones. */
        void leave(boolean write) {
            for (Stripe stripe : stripes) {
                stripe.evictAll(this, write);
            }
        }

        private Stripe stripeOf(long id) {
            return stripes[(int) id & (stripes.length - 1)];
        }
    }

    private record Address(Tenant tenant, long id) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Address that && id == that.id && tenant == that.tenant;
        }

        @Override
        public int hashCode() {
            return (int) (id >>> STRIPE_BITS);
        }
    }

    private static final class Page {
        final Node node;

        /** The length that its record has in the store, as far as is known. */
        final int storedLength;

        final boolean changed;

        /** Earns another turn in the queue. Moving a page at each use would cost cache misses on its neighbours. */
        boolean usedAgain;

        Page(Node node, int storedLength, boolean changed) {
            this.node = node;
            this.storedLength = storedLength;
            this.changed = changed;
        }
    }

    private static final class Stripe {
        private final Map<Address, Page> pages = new LinkedHashMap<>();

        /** The ids of the latest leaves on trial, by hash. Those of two stores may be confused, which does no harm. */
        private final long[] tried;

        private @Nullable Address onTrial;
        private long room;

        Stripe(long room) {
            this.room = room;
            this.tried = new long[(int) (room / BYTES_PER_TRIAL) + 1];
        }

        synchronized Node read(Address address) {
            Page page = pages.get(address);
            if (page == null) {
                Node node = new Node(address.tenant.records.require(address.id));
                page = new Page(node, node.length(), false);
                considerTrial(address, node);
                admit(address, page);
            } else {
                page.usedAgain = true;
            }
            return page.node;
        }

        synchronized void write(Address address, Node node) {
            Page old = pages.get(address);
            Page page = new Page(node, old == null ? 0 : old.storedLength, true);
            if (old == null) {
                considerTrial(address, node);
            } else {
                count(address, old, -1);
                page.usedAgain = true;
            }
            admit(address, page);
        }

        synchronized void remove(Address address) {
            Page old = pages.remove(address);
            if (old != null) {
                count(address, old, -1);
            }
            address.tenant.records.remove(address.id);
        }

        synchronized void evictAll(Tenant tenant, boolean write) {
            Iterator<Map.Entry<Address, Page>> walk = pages.entrySet().iterator();
            while (walk.hasNext()) {
                Map.Entry<Address, Page> next = walk.next();
                if (next.getKey().tenant == tenant) {
                    release(next.getKey(), next.getValue(), write);
                    walk.remove();
                }
            }
        }

        /** Puts a page that is about to enter on trial, in place of the last one, unless it deserves better. */
        private void considerTrial(Address address, Node node) {
            int slot = Math.floorMod(address.hashCode(), tried.length);
            if (!node.isLeaf() || room >= node.length() + OVERHEAD || tried[slot] == address.id) {
                return;
            }
            tried[slot] = address.id;
            if (onTrial != null) {
                Page last = pages.get(onTrial);
                if (last != null) {
                    evict(onTrial, last);
                }
            }
            onTrial = address;
        }

        private void admit(Address address, Page page) {
            pages.put(address, page);
            count(address, page, 1);
            while (room < 0) {
                Map.Entry<Address, Page> oldest = pages.entrySet().iterator().next();
                if (oldest.getValue().usedAgain) {
                    requeue(oldest.getKey(), oldest.getValue());
                } else {
                    evict(oldest.getKey(), oldest.getValue());
                }
            }
        }

        private void requeue(Address address, Page page) {
            page.usedAgain = false;
            pages.remove(address);
            pages.put(address, page);
        }

        private void evict(Address address, Page page) {
            release(address, page, true);
            pages.remove(address);
        }

        private void release(Address address, Page page, boolean write) {
            if (write && page.changed) {
                address.tenant.records.put(address.id, page.node.array());
            }
            count(address, page, -1);
        }

        private void count(Address address, Page page, long sign) {
            room -= sign * (page.node.length() + OVERHEAD);
            if (page.changed) {
                address.tenant.growth.addAndGet(sign * (page.node.length() - page.storedLength));
            }
        }
    }
}
