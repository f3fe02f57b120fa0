package io.mortise.engines.paged;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Walks all that a store refers to, and checks it. No view may be open. */
final class StoreInvariants {

    private final PagedStore store;
    private final PageManager pages;
    private final Set<Long> reached = new HashSet<>();
    private long impliedZeros;

    StoreInvariants(PagedStore store) {
        this.store = store;
        this.pages = store.pages;
    }

    /** Writes everything out, and returns the ids of the records that are in use. */
    Set<Long> run() {
        store.partitions.forEach(PagedPartition::flush);
        pages.reclaim(Long.MAX_VALUE);
        pages.cache.evictAll(true);
        assertEquals(0, pages.cache.growth());
        store.partitions.forEach(this::check);
        assertEquals(impliedZeros, pages.impliedZeros());
        return reached;
    }

    private void check(PagedPartition partition) {
        checkOrder(partition.keys.tree);
        checkOrder(partition.expiryIndex.tree);
        check(partition.keys.tree.root());
        check(partition.expiryIndex.tree.root());
        long expiring = 0;
        long deadlines = 0;
        long displaced = 0;
        List<PagedKeyIndex.Location> locations = new ArrayList<>();
        partition.keys.scan(0, Integer.MAX_VALUE, key -> locations.add(key.location()));
        assertEquals(partition.size(), locations.size());
        for (PagedKeyIndex.Location location : locations) {
            PagedKeyRecord record = checkKey(location.id());
            displaced += location.id() == location.home() ? 0 : 1;
            expiring += record.expiresAt == Expiry.NEVER ? 0 : 1;
            if (record.deadline() != Expiry.NEVER) {
                assertTrue(partition.expiryIndex.tree.find(BigEndian.pack(record.deadline(), location.id())) >= 0);
                deadlines++;
            }
        }
        assertEquals(expiring, partition.expiringSize());
        assertEquals(deadlines, partition.expiryIndex.tree.size());
        assertEquals(displaced, partition.keys.displacedCount());
    }

    private PagedKeyRecord checkKey(long id) {
        PagedKeyRecord record = new PagedKeyRecord(reach(id));
        if (record.nameBlob != null) {
            check(record.nameBlob);
        }
        PagedValue value =
                store.partitions.get(0).reader.read(record.type, new PageSpace(pages, record.space), record.value);
        int before = reached.size();
        value.trees().forEach(tree -> check(tree.root()));
        assertTrue(record.space != PageSpace.NONE || reached.size() == before, "a value with pages has a space");
        assertEquals(record.value.length(), value.storedLength());
        assertEquals(record.valueDeadline, value.deadline());
        if (record.type == ValueType.STRING && PagedString.isLong(record.value)) {
            checkChunks(value);
        } else {
            impliedZeros += value.impliedZeros();
        }
        return record;
    }

    private void checkChunks(PagedValue string) {
        BTree chunks = string.trees().get(0);
        long zeros = string.size();
        for (long rank = 0; rank < chunks.size(); rank++) {
            Bytes chunk = chunks.value(rank);
            assertTrue(chunk.at(chunk.length() - 1) != 0, "no chunk ends in a zero");
            zeros -= chunk.length();
        }
        assertEquals(zeros, string.impliedZeros());
        impliedZeros += zeros;
    }

    /** Returns the node's height. */
    private int check(BTreeNode node) {
        if (node.isLeaf()) {
            node.forEachReference((blob, position) -> check(blob));
            return 0;
        }
        Set<Integer> heights = new HashSet<>();
        for (int slot = 0; slot < node.count(); slot++) {
            BTreeNode child = new BTreeNode(reach(node.child(slot)));
            assertTrue(child.count() > 0, "no page is empty");
            assertEquals(child.parentCell(node.child(slot)), node.cell(slot));
            heights.add(check(child));
        }
        assertEquals(1, heights.size(), "all leaves are equally deep");
        return heights.iterator().next() + 1;
    }

    private void check(RecordReference blob) {
        int length = 0;
        for (int chunk = 0; chunk < pages.sizes.chunks(blob.length()); chunk++) {
            length += reach(blob.id() + chunk).length;
        }
        assertEquals(blob.length(), length);
    }

    private static void checkOrder(BTree tree) {
        for (long rank = 1; rank < tree.size(); rank++) {
            assertTrue(tree.key(rank - 1).compareTo(tree.key(rank)) < 0);
        }
    }

    private byte[] reach(long id) {
        assertTrue(reached.add(id), "a record has one owner");
        byte[] record = pages.records.require(id);
        assertTrue(record.length <= pages.sizes.pageSize(), "a record fits a page");
        return record;
    }
}
