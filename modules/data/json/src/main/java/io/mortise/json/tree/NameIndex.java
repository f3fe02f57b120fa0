package io.mortise.json.tree;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import io.mortise.api.bytes.Bytes;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Finds the index of a large object's member by its name. It is a hash table with linear probing, cut into pages, and at
 * most three quarters full. The seed is random, so a client cannot choose colliding names.
 *
 * <pre>
 * reference   | id: 8 | seed: 8 | log2 of the number of slots: 1 |
 * slot        | the name's hash: 4 | the member's index + 1: 4 |     or zeros
 * </pre>
 */
final class NameIndex {

    static final int REFERENCE_BYTES = 2 * Long.BYTES + 1;

    private static final int PAGE_SLOTS = 256;
    private static final int MIN_BITS = 3;
    private static final long FREE = 0;

    private final Blocks blocks;
    private final long id;
    private final long seed;
    private final Hasher64 hasher;
    private int bits;

    /** The page that was last used. */
    private Bytes page = Bytes.EMPTY;

    private int pageNumber = -1;

    private NameIndex(Blocks blocks, long id, long seed, int bits) {
        this.blocks = blocks;
        this.id = id;
        this.seed = seed;
        this.hasher = Hashing.komihash5_0(seed);
        this.bits = bits;
    }

    /** Indexes members whose names all differ. */
    static NameIndex create(Blocks blocks, Bytes members, int count) {
        NameIndex index = new NameIndex(
                blocks, blocks.newId(), ThreadLocalRandom.current().nextLong(), bitsFor(count));
        long[] table = index.newTable();
        int at = members.offset();
        for (int member = 0; member < count; member++) {
            place(table, index.slotFor(Encoding.string(members.array(), at), member));
            at = Encoding.skipItems(members.array(), at, 1, true);
        }
        index.store(table);
        return index;
    }

    /** Opens the index of the large object that starts at the position. */
    static NameIndex decode(Blocks blocks, byte[] array, int at) {
        int start = at + Encoding.INDEX_OFFSET;
        return new NameIndex(
                blocks,
                Encoding.getLong(array, start),
                Encoding.getLong(array, start + Long.BYTES),
                array[start + 2 * Long.BYTES]);
    }

    void encode(ByteBuilder target) {
        target.addNumber(id, Long.BYTES).addNumber(seed, Long.BYTES).add(bits);
    }

    /** Passes the index of each member that may have the name to the check, and returns its first result that is not null. */
    <T> @Nullable T find(Bytes name, IntFunction<@Nullable T> check) {
        int hash = hashIn(slotFor(name, 0));
        for (int at = hash & mask(); get(at) != FREE; at = (at + 1) & mask()) {
            T found = hashIn(get(at)) == hash ? check.apply((int) get(at) - 1) : null;
            if (found != null) {
                return found;
            }
        }
        return null;
    }

    /** Adds the object's new last member. */
    void add(Bytes name, int member) {
        long slot = slotFor(name, member);
        set(search(hashIn(slot), FREE), slot);
        if (bitsFor(member + 1) > bits) {
            resize(member + 1);
        }
    }

    void move(Bytes name, int oldIndex, int newIndex) {
        long slot = slotFor(name, oldIndex);
        set(search(hashIn(slot), slot), slotFor(name, newIndex));
    }

    /** Removes a member, and closes the gap with those later slots that would otherwise not be found. */
    void remove(Bytes name, int member, int remaining) {
        long slot = slotFor(name, member);
        int gap = search(hashIn(slot), slot);
        for (int at = (gap + 1) & mask(); get(at) != FREE; at = (at + 1) & mask()) {
            if (((at - hashIn(get(at))) & mask()) >= ((at - gap) & mask())) {
                set(gap, get(at));
                gap = at;
            }
        }
        set(gap, FREE);
        if (bitsFor(remaining) + 1 < bits) {
            resize(remaining);
        }
    }

    int bytes() {
        return Long.BYTES << bits;
    }

    void delete() {
        for (int number = 0; number <= mask() / PAGE_SLOTS; number++) {
            blocks.remove(Blocks.field(id, number));
        }
        pageNumber = -1;
    }

    private void resize(int count) {
        int oldBits = bits;
        long[] old = newTable();
        Arrays.setAll(old, this::get);
        delete();
        bits = Math.max(bitsFor(count), oldBits - 1);
        long[] table = newTable();
        for (long slot : old) {
            if (slot != FREE) {
                place(table, slot);
            }
        }
        store(table);
    }

    private long[] newTable() {
        blocks.limits.requireRoom(1, (long) Long.BYTES << bits);
        return new long[1 << bits];
    }

    private void store(long[] table) {
        int slots = Math.min(table.length, PAGE_SLOTS);
        for (int first = 0; first < table.length; first += slots) {
            ByteBuffer content = ByteBuffer.allocate(slots * Long.BYTES);
            content.asLongBuffer().put(table, first, slots);
            blocks.put(Blocks.field(id, first / PAGE_SLOTS), Bytes.wrap(content.array()));
        }
    }

    /** The first position, from that of the hash on, whose slot has the wanted content. */
    private int search(int hash, long wanted) {
        int at = hash & mask();
        while (get(at) != wanted) {
            at = (at + 1) & mask();
        }
        return at;
    }

    private long get(int at) {
        if (pageNumber != at / PAGE_SLOTS) {
            pageNumber = at / PAGE_SLOTS;
            page = blocks.get(Blocks.field(id, pageNumber));
        }
        return Encoding.getLong(page.array(), page.offset() + at % PAGE_SLOTS * Long.BYTES);
    }

    private void set(int at, long slot) {
        pageNumber = at / PAGE_SLOTS;
        page = blocks.writable(Blocks.field(id, pageNumber));
        Encoding.putLong(page.array(), page.offset() + at % PAGE_SLOTS * Long.BYTES, slot);
    }

    private long slotFor(Bytes name, int member) {
        return hasher.hashBytesToLong(name.array(), name.offset(), name.length()) << Integer.SIZE | (member + 1L);
    }

    private int mask() {
        return (1 << bits) - 1;
    }

    private static void place(long[] table, long slot) {
        int at = hashIn(slot) & (table.length - 1);
        while (table[at] != FREE) {
            at = (at + 1) & (table.length - 1);
        }
        table[at] = slot;
    }

    private static int hashIn(long slot) {
        return (int) (slot >>> Integer.SIZE);
    }

    private static int bitsFor(int count) {
        return Math.max(MIN_BITS, Integer.SIZE - Integer.numberOfLeadingZeros(count + count / 3));
    }
}
