package io.mortise.engines.heap.packed;

import static io.mortise.engines.heap.memory.LittleEndian.getInt;
import static io.mortise.engines.heap.memory.LittleEndian.putInt;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ListValue;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.common.ListpackSize;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A list. Each element's length follows it too, so that it can be walked from either end.
 *
 * <pre>
 * | count | listpack size of the elements: 4 | element | its length | element | its length | ...
 * </pre>
 *
 * It is the one type that is packed again when it has shrunk.
 */
final class PackedList extends PackedCollection implements ListValue {

    static final int HEADER = COUNT_BYTES + Integer.BYTES;

    PackedList(Payload payload) {
        super(payload);
    }

    @Override
    public void push(End end, Bytes element) {
        if (staysPackedWith(element)) {
            insertAt(end == End.LEFT ? first() : payload.end(), element);
        } else {
            large().push(end, element);
        }
    }

    @Override
    public Bytes pop(End end) {
        if (isLarge()) {
            Bytes element = large().pop(end);
            repackIfSmall();
            return element;
        }
        Bytes element = get(end == End.LEFT ? 0 : count() - 1).copy();
        drop(end, 1);
        return element;
    }

    @Override
    public void drop(End end, long count) {
        if (isLarge()) {
            large().drop(end, count);
            repackIfSmall();
            return;
        }
        int dropped = (int) Math.min(count, count());
        if (end == End.LEFT) {
            removeBetween(first(), offsetOf(dropped));
        } else {
            removeBetween(offsetOf(count() - dropped), payload.end());
        }
    }

    @Override
    public Bytes get(long index) {
        return isLarge() ? large().get(index) : PrefixedBytes.read(payload.array(), offsetOf((int) index));
    }

    @Override
    public void set(long index, Bytes element) {
        if (!staysPackedWith(element)) {
            large().set(index, element);
            repackIfSmall();
            return;
        }
        int at = offsetOf((int) index);
        int replacedSize = ListpackSize.of(PrefixedBytes.read(payload.array(), at));
        write(payload.splice(at, next(payload.array(), at), itemSize(element.length())), element);
        addListpackSize(-replacedSize);
    }

    @Override
    public boolean insert(Bytes pivot, End side, Bytes element) {
        if (!staysPackedWith(element)) {
            return large().insert(pivot, side, element);
        }
        int at = find(pivot);
        if (at != ABSENT) {
            insertAt(side == End.LEFT ? at : next(payload.array(), at), element);
        }
        return at != ABSENT;
    }

    @Override
    public long remove(Bytes element, End from, long limit) {
        if (isLarge()) {
            long removed = large().remove(element, from, limit);
            if (removed > 0) {
                repackIfSmall();
            }
            return removed;
        }
        int matches = countMatches(element);
        int removed = (int) Math.min(matches, limit);
        removeMatches(element, from == End.LEFT ? 0 : matches - removed, removed);
        return removed;
    }

    @Override
    public void visit(long index, End towards, Predicate<Bytes> visitor) {
        if (isLarge()) {
            large().visit(index, towards, visitor);
            return;
        }
        byte[] array = payload.array();
        int at = offsetOf((int) index);
        long further = towards == End.LEFT ? index : count() - 1 - index;
        while (visitor.test(PrefixedBytes.read(array, at)) && further-- > 0) {
            at = towards == End.LEFT ? previous(array, at) : next(array, at);
        }
    }

    @Override
    int first() {
        return payload.start() + HEADER;
    }

    @Override
    int next(byte[] array, int at) {
        return at + itemSize(PrefixedBytes.length(array, at));
    }

    private static int previous(byte[] array, int at) {
        return at - itemSize(PrefixedBytes.trailer(array, at));
    }

    private static int itemSize(int length) {
        return length + 2 * PrefixedBytes.prefix(length);
    }

    /** The offset of an element, or with the count as index, the end. It is found from the nearer end. */
    private int offsetOf(int index) {
        if (index <= count() / 2) {
            return skip(first(), index);
        }
        byte[] array = payload.array();
        int at = payload.end();
        for (int steps = count() - index; steps > 0; steps--) {
            at = previous(array, at);
        }
        return at;
    }

    private void insertAt(int at, Bytes element) {
        write(insertGap(at, itemSize(element.length())), element);
    }

    private void write(int gap, Bytes element) {
        byte[] array = payload.array();
        PrefixedBytes.writeTrailer(array, PrefixedBytes.write(array, gap, element), element.length());
        addListpackSize(ListpackSize.of(element));
    }

    private void removeBetween(int from, int to) {
        byte[] array = payload.array();
        int items = 0;
        int listpackSize = 0;
        for (int at = from; at < to; at = next(array, at)) {
            items++;
            listpackSize += ListpackSize.of(PrefixedBytes.read(array, at));
        }
        removeItems(from, to, items);
        addListpackSize(-listpackSize);
    }

    private int countMatches(Bytes element) {
        byte[] array = payload.array();
        int end = payload.end();
        int matches = 0;
        for (int at = first(); at < end; at = next(array, at)) {
            matches += PrefixedBytes.matches(array, at, element) ? 1 : 0;
        }
        return matches;
    }

    /** Passes over some equal elements, removes the next ones, and closes the gaps in the same pass. */
    private void removeMatches(Bytes element, int spared, int removed) {
        byte[] array = payload.array();
        int end = payload.end();
        int kept = first();
        int seen = 0;
        for (int at = kept; at < end; ) {
            int size = next(array, at) - at;
            boolean goes = PrefixedBytes.matches(array, at, element) && ++seen > spared && seen <= spared + removed;
            if (!goes) {
                System.arraycopy(array, at, array, kept, size);
                kept += size;
            }
            at += size;
        }
        removeItems(kept, end, removed);
        addListpackSize(-removed * ListpackSize.of(element));
    }

    /** Converts a list that has no room for one more element. As in Redis, the new element counts with its length alone. */
    private boolean staysPackedWith(Bytes element) {
        if (isLarge()) {
            return false;
        }
        if (payload.encodingRules()
                .allowsList(count() + 1L, (long) ListpackSize.EMPTY + listpackSize() + element.length())) {
            return true;
        }
        SizeTrackingList large = new SizeTrackingList();
        copy(this, kept -> large.push(End.RIGHT, kept));
        payload.setLarge(ValueFormat.LARGE_LIST, large);
        return false;
    }

    private void repackIfSmall() {
        SizeTrackingList large = large();
        long size = large.size();
        EncodingRules encodingRules = payload.encodingRules();
        if (encodingRules.repacksList(size, ListpackSize.EMPTY + size * ListpackSize.MIN_ELEMENT)
                && encodingRules.repacksList(size, large.listpackSize())) {
            payload.setPacked(ValueFormat.LIST, PackedValues.empty(ValueFormat.LIST));
            copy(large, element -> insertAt(payload.end(), element));
        }
    }

    private static void copy(ListValue source, Consumer<Bytes> target) {
        if (!source.isEmpty()) {
            source.visit(0, End.RIGHT, element -> {
                target.accept(element);
                return true;
            });
        }
    }

    private int listpackSize() {
        return getInt(payload.array(), payload.start() + COUNT_BYTES);
    }

    private void addListpackSize(int change) {
        putInt(payload.array(), payload.start() + COUNT_BYTES, listpackSize() + change);
    }

    private SizeTrackingList large() {
        return (SizeTrackingList) payload.large();
    }
}
