package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ListValue;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.common.Encodings;
import io.mortise.engines.common.ListpackSize;
import java.nio.ByteBuffer;
import java.util.function.Predicate;

/** A list: one tree of values without keys, and no header. */
final class PagedList extends PagedValue implements ListValue {

    private final EncodingRules rules;
    private final BTree elements;

    PagedList(PageSpace space, ByteBuffer source, EncodingRules rules) {
        super(space);
        this.rules = rules;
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
        space.pages.checkWritable();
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
        long bytes = ListpackSize.EMPTY;
        for (long index = 0; index < size() && rules.allowsList(index, bytes); index++) {
            bytes += ListpackSize.of(get(index));
        }
        return rules.allowsList(size(), bytes) ? Encodings.LISTPACK : Encodings.QUICKLIST;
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
        space.pages.checkWritable();
        elements.insert(index, Bytes.EMPTY, element);
    }
}
