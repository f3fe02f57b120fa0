package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ListValue;
import java.nio.ByteBuffer;
import java.util.function.Predicate;

/** A list: one tree of values without keys, and no header. */
final class PagedList extends PagedValue implements ListValue {

    /** What the elements of a list that Redis keeps in one listpack take at most. */
    private static final int MAX_COMPACT_BYTES = 8192 - 7;

    private final Tree elements;

    PagedList(Space space, ByteBuffer source) {
        super(space);
        elements = readTrees(source, 1).get(0);
    }

    @Override
    public long size() {
        return elements.size();
    }

    @Override
    public void push(End end, Bytes element) {
        insertAt(end == End.LEFT ? 0 : size(), element);
    }

    @Override
    public Bytes pop(End end) {
        Bytes element = get(indexOf(end));
        drop(end, 1);
        return element;
    }

    @Override
    public void drop(End end, long count) {
        long dropped = Math.min(count, size());
        long from = end == End.LEFT ? 0 : size() - dropped;
        elements.remove(from, from + dropped);
    }

    @Override
    public Bytes get(long index) {
        return elements.value(index);
    }

    @Override
    public void set(long index, Bytes element) {
        space.pages.admit();
        elements.setValue(index, element);
    }

    @Override
    public boolean insert(Bytes pivot, End side, Bytes element) {
        for (long index = 0; index < size(); index++) {
            if (get(index).equals(pivot)) {
                insertAt(side == End.LEFT ? index : index + 1, element);
                return true;
            }
        }
        return false;
    }

    @Override
    public long remove(Bytes element, End from, long limit) {
        long removed = 0;
        long kept = 0;
        while (kept < size() && removed < limit) {
            long index = from == End.LEFT ? kept : size() - 1 - kept;
            if (get(index).equals(element)) {
                elements.remove(index, index + 1);
                removed++;
            } else {
                kept++;
            }
        }
        return removed;
    }

    @Override
    public void visit(long index, End towards, Predicate<Bytes> visitor) {
        long next = index;
        while (next >= 0 && next < size() && visitor.test(get(next))) {
            next += towards == End.LEFT ? -1 : 1;
        }
    }

    @Override
    String encoding() {
        long bytes = 0;
        for (long index = 0; index < size() && bytes <= MAX_COMPACT_BYTES; index++) {
            bytes += ListpackSize.of(get(index));
        }
        return bytes <= MAX_COMPACT_BYTES ? "listpack" : "quicklist";
    }

    @Override
    int headerLength() {
        return 0;
    }

    @Override
    void writeHeader(ByteBuffer target) {}

    private long indexOf(End end) {
        return end == End.LEFT ? 0 : size() - 1;
    }

    private void insertAt(long index, Bytes element) {
        space.pages.admit();
        elements.insert(index, Bytes.EMPTY, element);
    }
}
