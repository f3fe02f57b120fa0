package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.ListValue;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * A list as a {@linkplain ChunkRing ring} of packed {@linkplain Chunk chunks}, none of them empty.
 *
 * <p>A push fills the chunk at its end, then starts another. A change in the middle splits a chunk that has no room,
 * and joins neighbours that have become small. An index costs a binary search and a walk of at most half a chunk.
 */
public final class LargeList implements LargeValue, ListValue {

    private static final int OVERHEAD = 160;

    /** A chunk is not grown by a push, or made by a join, beyond this size: it would soon be full again. */
    private static final int NEARLY_FULL = Chunk.MAX_BYTES / 8 * 7;

    /** A list with fewer chunks grows a new one in steps, since an empty chunk would be much of its size. */
    private static final int FEW_CHUNKS = 8;

    private final Generations generations = new Generations();
    private final ChunkRing ring;

    public LargeList() {
        this(new ChunkRing());
    }

    private LargeList(ChunkRing ring) {
        this.ring = ring;
    }

    @Override
    public long size() {
        return ring.size();
    }

    @Override
    public void push(End end, Bytes element) {
        int size = Chunk.sizeFor(element.length());
        if (isEmpty() || !takesPush(ring.get(outermost(end)), end, size)) {
            extend(end, size);
        }
        int number = outermost(end);
        Chunk chunk = writable(number);
        int capacity = chunk.capacity();
        chunk.insert(end == End.LEFT ? 0 : chunk.bytes(), element);
        ring.changed(number, 1, chunk.capacity() - capacity);
    }

    @Override
    public Bytes pop(End end) {
        Chunk chunk = ring.get(outermost(end));
        Bytes element = chunk.elementAt(end == End.LEFT ? 0 : chunk.previous(chunk.bytes()))
                .copy();
        drop(end, 1);
        return element;
    }

    @Override
    public void drop(End end, long count) {
        long remaining = size() - Math.min(count, size());
        while (size() > remaining) {
            int number = outermost(end);
            int present = ring.get(number).count();
            int dropped = (int) Math.min(size() - remaining, present);
            removeRun(number, end == End.LEFT ? 0 : present - dropped, dropped);
        }
    }

    @Override
    public Bytes get(long index) {
        int number = ring.chunkAt(index);
        Chunk chunk = ring.get(number);
        return chunk.elementAt(chunk.positionOf((int) (index - ring.startOf(number))));
    }

    @Override
    public void set(long index, Bytes element) {
        int number = ring.chunkAt(index);
        int within = (int) (index - ring.startOf(number));
        Chunk chunk = ring.get(number);
        int from = chunk.positionOf(within);
        int to = chunk.next(from);
        int growth = Chunk.sizeFor(element.length()) - (to - from);
        if (Math.max(growth, 0) + chunk.bytes() <= Chunk.MAX_BYTES) {
            change(number, target -> target.replace(from, to, element));
        } else {
            insertAt(number, within + 1, element);
            int holder = ring.chunkAt(index);
            removeRun(holder, (int) (index - ring.startOf(holder)), 1);
        }
        rebalanceAround(number);
    }

    @Override
    public boolean insert(Bytes pivot, End side, Bytes element) {
        for (int number = 0; number < ring.count(); number++) {
            int found = ring.get(number).find(pivot, End.LEFT);
            if (found >= 0) {
                insertAt(number, side == End.LEFT ? found : found + 1, element);
                rebalanceAround(number);
                return true;
            }
        }
        return false;
    }

    /** Chunks that were searched are taken out of the ring until the end. Each change is then at an end of the ring, where it shifts nothing. */
    @Override
    public long remove(Bytes element, End from, long limit) {
        Deque<Chunk> passed = new ArrayDeque<>();
        long removed = 0;
        try {
            while (!isEmpty() && removed < limit) {
                int number = outermost(from);
                int chunksBefore = ring.count();
                long sizeBefore = size();
                if (ring.get(number).find(element, from) >= 0) {
                    removeEqual(number, element, from, limit - removed);
                    removed += sizeBefore - size();
                }
                if (ring.count() == chunksBefore) {
                    passed.push(ring.get(number));
                    ring.remove(number);
                }
            }
        } finally {
            for (Chunk chunk : passed) {
                ring.add(from == End.LEFT ? 0 : ring.count(), chunk);
                if (removed > 0) {
                    int reach = Math.min(2, ring.count());
                    rebalance(from == End.LEFT ? 0 : ring.count() - reach, reach);
                }
            }
        }
        return removed;
    }

    @Override
    public void visit(long index, End towards, Predicate<Bytes> visitor) {
        if (isEmpty()) {
            return;
        }
        int number = ring.chunkAt(index);
        int within = (int) (index - ring.startOf(number));
        if (towards == End.RIGHT) {
            int position = ring.get(number).positionOf(within);
            while (ring.get(number).visitRightwards(position, visitor) && ++number < ring.count()) {
                position = 0;
            }
        } else {
            int position = ring.get(number).positionOf(within + 1);
            while (ring.get(number).visitLeftwards(position, visitor) && --number >= 0) {
                position = ring.get(number).bytes();
            }
        }
    }

    @Override
    public FrozenValue freeze() {
        return generations.freeze(new LargeList(ring.snapshot()));
    }

    @Override
    public long bytesUsed() {
        return OVERHEAD + ring.bytesUsed();
    }

    @Override
    public void checkInvariants() {
        ring.checkInvariants();
    }

    private int outermost(End end) {
        return end == End.LEFT ? 0 : ring.count() - 1;
    }

    private static boolean takesPush(Chunk chunk, End end, int size) {
        return size <= (chunk.room(end) >= size ? Chunk.MAX_BYTES : NEARLY_FULL) - chunk.bytes();
    }

    /** Starts a chunk at the end for an element of that size. The one before it no longer needs its room. */
    private void extend(End end, int size) {
        if (!isEmpty()) {
            trim(outermost(end), Chunk.MAX_BYTES / 64);
        }
        int capacity = ring.count() < FEW_CHUNKS ? size : Math.max(size, Chunk.MAX_BYTES);
        ring.add(end == End.LEFT ? 0 : ring.count(), new Chunk(generations.current(), capacity, end));
    }

    private void insertAt(int number, int within, Bytes element) {
        Chunk chunk = ring.get(number);
        int position = chunk.positionOf(within);
        int size = Chunk.sizeFor(element.length());
        if (size <= Chunk.MAX_BYTES - chunk.bytes()) {
            change(number, target -> target.insert(position, element));
            return;
        }
        if (within > 0 && within < chunk.count()) {
            int moved = chunk.count() - within;
            Chunk tail = new Chunk(generations.current(), chunk.bytes() - position, End.RIGHT);
            tail.append(chunk, position, moved);
            ring.add(number + 1, tail);
            removeRun(number, within, moved);
        }
        Chunk own = new Chunk(generations.current(), size, End.RIGHT);
        own.insert(0, element);
        ring.add(within == 0 ? number : number + 1, own);
    }

    private void removeRun(int number, int within, int elements) {
        if (elements == ring.get(number).count()) {
            ring.remove(number);
            return;
        }
        Chunk chunk = writable(number);
        chunk.remove(chunk.positionOf(within), chunk.positionOf(within + elements), elements);
        ring.changed(number, -elements, 0);
    }

    private void removeEqual(int number, Bytes element, End from, long limit) {
        if (ring.get(number).count() > 1) {
            change(number, chunk -> chunk.removeEqual(element, from, limit));
            if (ring.get(number).count() > 0) {
                return;
            }
        }
        ring.remove(number);
    }

    /** Rebalances a chunk that was changed, the two that may have been split off it, and their neighbours. */
    private void rebalanceAround(int number) {
        int first = Math.max(number - 1, 0);
        rebalance(first, Math.min(number + 4, ring.count()) - first);
    }

    /** Joins the small chunks among that many from the first on, and trims those that are mostly room. */
    private void rebalance(int first, int chunks) {
        for (int number = first + chunks - 1; number >= first; number--) {
            Chunk chunk = ring.get(number);
            if (number > first
                    && chunk.bytes() <= NEARLY_FULL - ring.get(number - 1).bytes()) {
                change(number - 1, before -> before.append(chunk, 0, chunk.count()));
                ring.remove(number);
            } else {
                trim(number, chunk.bytes() / 2 + OVERHEAD);
            }
        }
    }

    private void trim(int number, int toleratedRoom) {
        Chunk chunk = ring.get(number);
        if (chunk.capacity() - chunk.bytes() > toleratedRoom) {
            ring.replace(number, chunk.copy(generations.current()));
        }
    }

    private void change(int number, Consumer<Chunk> change) {
        Chunk chunk = writable(number);
        int count = chunk.count();
        int capacity = chunk.capacity();
        change.accept(chunk);
        ring.changed(number, chunk.count() - count, chunk.capacity() - capacity);
    }

    private Chunk writable(int number) {
        if (generations.isShared(ring.get(number).generation())) {
            ring.replace(number, ring.get(number).copy(generations.current()));
        }
        return ring.get(number);
    }
}
