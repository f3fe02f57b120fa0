package io.mortise.engines.paged;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Store;
import io.mortise.api.engine.StoreContext;
import io.mortise.api.engine.StoreFullException;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.ValueType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** A store that runs out of room. */
class FullStoreTest extends StoreFixture {

    private static final int CAPACITY = 1 << 20;

    FullStoreTest() {
        super(new MemoryEngine(MemoryEngine.TINY, 64 * 1024));
    }

    @AfterEach
    void makeRoom() {
        engine.records(folder).setCapacity(Long.MAX_VALUE);
        finishChores();
    }

    @Test
    void aStoreSaysThatItIsFullWhileThereIsRoomAndRecoversByDeleting() {
        engine.records(folder).setCapacity(CAPACITY);
        int count = 0;
        while (!store.isFull()) {
            set(count++ + ":key", seeded.bytes(1000));
        }
        assertThat(store.bytesUsed()).isBetween(CAPACITY / 4L, CAPACITY * 3L / 4);
        for (int number = 0; number < 10; number++) {
            find(number + ":key").delete();
        }
        assertThat(store.isFull()).isFalse();
    }

    @Test
    void aCommandThatWasLetInIsFinishedThoughTheRoomHasGone() {
        Entry entry = set("key", seeded.bytes(5000));
        engine.records(folder).setCapacity(CAPACITY);
        assertThat(store.hasRoom(CAPACITY / 4)).isTrue();
        assertThat(store.hasRoom(CAPACITY)).isFalse();
        Bytes large = seeded.bytes(CAPACITY);

        entry.setString(large, Expiry.NEVER);
        assertThat(store.isOverdrawn()).isFalse();
        set("other", large);

        assertEquals(large, get("key"));
        assertEquals(large, get("other"));
        assertTrue(store.isOverdrawn());
    }

    @Test
    void pastTheLimitOfItsBacklogAStoreRefusesAStringAndLeavesTheOldOne() {
        Bytes old = seeded.bytes(5000);
        Entry entry = set("key", old);
        engine.records(folder).setCapacity(0);
        set("waiting", seeded.bytes(MemoryEngine.BACKLOG_LIMIT + 1));

        assertRefused(() -> entry.setString(Bytes.EMPTY, Expiry.NEVER));
        assertRefused(() -> ((StringValue) entry.value()).write(10, old));
        assertRefused(() -> set("other", old));
        assertEquals(old, get("key"));
        assertEquals(2, partition.size());
    }

    @Test
    void aCollectionKeepsAllThatItTookBeforeItWasRefused() {
        engine.records(folder).setCapacity(CAPACITY);
        SortedSetValue set = (SortedSetValue)
                partition.create(key("key"), ValueType.SORTED_SET).value();
        List<Bytes> taken = new ArrayList<>();
        assertRefused(() -> {
            for (int score = 0; score < CAPACITY; score++) {
                Bytes member = seeded.bytes(50);
                set.put(member, score);
                taken.add(member);
            }
        });
        List<Bytes> stored = new ArrayList<>();
        ((SortedSetValue) find("key").value()).forEach((member, score) -> stored.add(member));
        assertThat(stored).hasSizeGreaterThan(1000).isEqualTo(taken);
    }

    @Test
    void writesThatTheRecordStoreRefusesWaitUntilThereIsRoom() throws IOException {
        ListValue list =
                (ListValue) partition.create(key("list"), ValueType.LIST).value();
        list.push(ListValue.End.LEFT, Bytes.of("first"));
        find("list");
        engine.records(folder).setCapacity(0);
        Bytes moved = seeded.bytes(20_000);
        list.push(ListValue.End.LEFT, moved);
        assertEquals(moved, ((ListValue) find("list").value()).get(0));
        assertTrue(store.isFull());

        makeRoom();
        assertThat(store.isFull()).isFalse();
        store.keep();
        open();
        assertEquals(moved, ((ListValue) find("list").value()).get(0));
    }

    @Test
    void aStoreWithUnwrittenRecordsCannotBeKept() {
        set("key", Bytes.EMPTY);
        engine.records(folder).setCapacity(0);
        set("unwritten", Bytes.EMPTY);
        assertThatThrownBy(store::flush).isInstanceOf(IOException.class).hasMessageContaining("no room");
        assertThatThrownBy(store::keep).isInstanceOf(IOException.class).hasMessageContaining("no room");
        store.close();
        assertThat(folder).doesNotExist();
        open();
    }

    @Test
    void aFlushedStoreIsKeptWithNoMoreRoomForRecords() throws IOException {
        set("key", Bytes.of("value"));
        store.flush();
        engine.records(folder).setCapacity(0);
        store.keep();
        open();
        assertEquals(Bytes.of("value"), get("key"));
    }

    @Test
    void aValueStaysWhereItIsIfTheOtherStoreHasNoRoom() {
        Path otherFolder = folder.resolveSibling("other");
        engine.records(otherFolder).setCapacity(10_000);
        Bytes value = seeded.bytes(50_000);
        try (Store other = engine.open(new StoreContext(1, seeded.collidingHasher(), otherFolder))) {
            Entry entry = set("key", value);
            assertRefused(() -> other.partition(0).adopt(key("key"), entry));
            assertEquals(0, other.partition(0).size());
            engine.audit(other);
        }
        assertEquals(value, get("key"));
    }

    private static void assertRefused(Runnable change) {
        assertThatThrownBy(change::run).isInstanceOf(StoreFullException.class).hasMessageStartingWith("OOM ");
    }
}
