package io.mortise.engines.heap.memory;

import java.util.BitSet;
import java.util.function.LongConsumer;

/** A run of slots of one size, lent to one size-class pool. A slot that was freed starts with the offset of the next such slot. */
final class Page {

    static final int MAX_BYTES = 16 * 1024;

    private static final int NONE = -1;

    private final Slab slab;
    private final int start;
    private final SizeClassPool owner;
    private final int slotCount;
    private int usedCount;
    private int firstFreed = NONE;

    /** The offset from which no slot has ever been used. */
    private int untouched;

    /** Where the page stands among its size-class pool's pages with room. */
    private int freeListIndex;

    private boolean returned;

    Page(Slab slab, int start, SizeClassPool owner) {
        this.slab = slab;
        this.start = start;
        this.owner = owner;
        this.slotCount = slab.pool().pageBytes() / owner.slotBytes();
        this.untouched = start;
    }

    Slab slab() {
        return slab;
    }

    int start() {
        return start;
    }

    SizeClassPool owner() {
        return owner;
    }

    int bytes() {
        return slab.pool().pageBytes();
    }

    int slotCount() {
        return slotCount;
    }

    int usedCount() {
        return usedCount;
    }

    int freeCount() {
        return slotCount - usedCount;
    }

    int freeListIndex() {
        return freeListIndex;
    }

    void setFreeListIndex(int freeListIndex) {
        this.freeListIndex = freeListIndex;
    }

    long allocate() {
        int offset;
        if (firstFreed == NONE) {
            offset = untouched;
            untouched += owner.slotBytes();
        } else {
            offset = firstFreed;
            firstFreed = LittleEndian.getInt(slab.array(), offset);
        }
        usedCount++;
        return Slabs.address(slab.number(), offset);
    }

    void free(long address) {
        int offset = Slabs.offset(address);
        LittleEndian.putInt(slab.array(), offset, firstFreed);
        firstFreed = offset;
        usedCount--;
    }

    /** Visits the addresses of the slots in use. */
    void forEachUsed(LongConsumer visitor) {
        BitSet freed = new BitSet();
        for (int offset = firstFreed; offset != NONE; offset = LittleEndian.getInt(slab.array(), offset)) {
            freed.set((offset - start) / Slabs.UNIT);
        }
        for (int offset = start; offset < untouched; offset += owner.slotBytes()) {
            if (!freed.get((offset - start) / Slabs.UNIT)) {
                visitor.accept(Slabs.address(slab.number(), offset));
            }
        }
    }

    void returnToPool() {
        returned = true;
        slab.pool().takeBack(this);
    }

    boolean isReturned() {
        return returned;
    }
}
