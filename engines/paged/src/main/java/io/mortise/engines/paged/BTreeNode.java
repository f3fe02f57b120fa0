package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;

/**
 * A page of a {@link BTree}: a run of {@link Cell}s. It never changes; a change makes a new one.
 *
 * <pre>
 * | branch: 1 bit, count: 15 bits | end of cell 0: 2 | end of cell 1: 2 | ... | cell 0 | cell 1 | ...
 * </pre>
 *
 * <p>The ends count from the start of cell 0.
 */
final class BTreeNode {

    private static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.BIG_ENDIAN);
    private static final int BRANCH = 0x8000;
    private static final int CACHE_LINE = 64;

    static final BTreeNode EMPTY_LEAF = new BTreeNode(new byte[Short.BYTES]);
    static final BTreeNode EMPTY_BRANCH = new BTreeNode(new byte[] {(byte) 0x80, 0});

    private final byte[] array;
    private final int count;

    /** Keeps the compiler from dropping the loads of {@link #prefetch}. */
    @SuppressWarnings("UnusedVariable")
    private int sink;

    BTreeNode(byte[] array) {
        this.array = array;
        this.count = getShort(array, 0) & ~BRANCH;
    }

    /** Takes a node from among other bytes. */
    static BTreeNode read(ByteBuffer source) {
        int count = source.getChar(source.position()) & ~BRANCH;
        if (count == 0) {
            source.getChar();
            return EMPTY_LEAF;
        }
        int cells = source.getChar(source.position() + count * Short.BYTES);
        return new BTreeNode(
                BigEndian.take(source, (count + 1) * Short.BYTES + cells).toArray());
    }

    byte[] array() {
        return array;
    }

    int length() {
        return array.length;
    }

    int count() {
        return count;
    }

    boolean isLeaf() {
        return array[0] >= 0;
    }

    /** Loads the whole node into the processor's cache. These cache misses overlap, whereas those of a binary search come one after another. */
    void prefetch() {
        int loaded = 0;
        for (int position = 0; position < array.length; position += CACHE_LINE) {
            loaded += array[position];
        }
        if (loaded == Integer.MIN_VALUE) {
            sink = loaded;
        }
    }

    /** Where a cell starts in the array; for the slot after the last, where that ends. */
    int start(int slot) {
        return (count + 1) * Short.BYTES + (slot == 0 ? 0 : getShort(array, slot * Short.BYTES));
    }

    Bytes cell(int slot) {
        int start = start(slot);
        return Bytes.wrap(array, start, start(slot + 1) - start);
    }

    /** The cell by which a parent links to this node, which is stored under the id and is not empty. */
    Bytes parentCell(long id) {
        return Cell.link(id, cell(0), size());
    }

    /** The page that a branch's cell links to. */
    long child(int slot) {
        return BigEndian.getLong(array, start(slot + 1) - Cell.LINK_BYTES);
    }

    /** How many elements lie under a branch's cell. */
    long elementsUnder(int slot) {
        return BigEndian.getLong(array, start(slot + 1) - Long.BYTES);
    }

    /** How many elements lie under the cells before the slot. */
    long elementsBefore(int slot) {
        if (isLeaf()) {
            return slot;
        }
        long sum = 0;
        for (int earlier = 0; earlier < slot; earlier++) {
            sum += elementsUnder(earlier);
        }
        return sum;
    }

    /** How many elements lie under the node. */
    long size() {
        return elementsBefore(count);
    }

    /** The slot that halves the bytes most nearly, with a cell on either side. */
    int middle() {
        int half = (start(0) + array.length) / 2;
        int slot = 1;
        while (slot < count - 1 && start(slot) < half) {
            slot++;
        }
        return slot;
    }

    List<Bytes> cells() {
        return IntStream.range(0, count).mapToObj(this::cell).toList();
    }

    /** A node with other cells in place of those from {@code from} up to {@code to}. */
    BTreeNode splice(int from, int to, List<Bytes> cells) {
        int first = start(0);
        int before = start(from) - first;
        int after = array.length - start(to);
        int added = 0;
        for (int index = 0; index < cells.size(); index++) {
            added += cells.get(index).length();
        }
        int newCount = count - (to - from) + cells.size();
        int newFirst = (newCount + 1) * Short.BYTES;
        byte[] target = new byte[newFirst + before + added + after];
        setShort(target, 0, isLeaf() ? newCount : newCount | BRANCH);
        System.arraycopy(array, Short.BYTES, target, Short.BYTES, from * Short.BYTES);
        System.arraycopy(array, first, target, newFirst, before);
        int end = before;
        int written = from;
        for (int index = 0; index < cells.size(); index++) {
            cells.get(index).copyTo(target, newFirst + end);
            end += cells.get(index).length();
            setShort(target, ++written * Short.BYTES, end);
        }
        System.arraycopy(array, start(to), target, newFirst + end, after);
        int shift = end - (start(to) - first);
        for (int slot = to + 1; slot <= count; slot++) {
            setShort(target, ++written * Short.BYTES, getShort(array, slot * Short.BYTES) + shift);
        }
        return new BTreeNode(target);
    }

    /** A leaf with more cells. Each goes before the present cell at its slot, and the slots are in ascending order. */
    BTreeNode insertAll(int[] slots, List<Bytes> cells, int cellBytes) {
        int newCount = count + cells.size();
        int newFirst = (newCount + 1) * Short.BYTES;
        byte[] target = new byte[newFirst + array.length - start(0) + cellBytes];
        setShort(target, 0, newCount);
        int added = 0;
        for (int index = 0, from = 0; index <= cells.size(); index++) {
            int to = index < cells.size() ? slots[index] : count;
            System.arraycopy(
                    array, start(from), target, newFirst + added + start(from) - start(0), start(to) - start(from));
            for (; from < to; from++) {
                setShort(target, (from + index + 1) * Short.BYTES, getShort(array, (from + 1) * Short.BYTES) + added);
            }
            if (index < cells.size()) {
                int before = start(to) - start(0);
                cells.get(index).copyTo(target, newFirst + before + added);
                added += cells.get(index).length();
                setShort(target, (to + index + 1) * Short.BYTES, before + added);
            }
        }
        return new BTreeNode(target);
    }

    /** Visits the subtrees and blobs that the cells own, each with the position of its id in the array. */
    void forEachReference(ObjIntConsumer<RecordReference> visitor) {
        forEachReference(0, count, visitor);
    }

    void forEachReference(int from, int to, ObjIntConsumer<RecordReference> visitor) {
        for (int slot = from; slot < to; slot++) {
            if (isLeaf()) {
                Cell.forEachBlob(cell(slot), visitor);
            } else {
                visitor.accept(RecordReference.subtree(child(slot)), start(slot + 1) - Cell.LINK_BYTES);
            }
        }
    }

    private static int getShort(byte[] array, int position) {
        return (char) SHORTS.get(array, position);
    }

    private static void setShort(byte[] array, int position, int value) {
        SHORTS.set(array, position, (char) value);
    }
}
