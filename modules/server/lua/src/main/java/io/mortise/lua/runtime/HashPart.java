package io.mortise.lua.runtime;

import org.jspecify.annotations.Nullable;

/**
 * The entries of a table that are not in its array. They are laid out as in C Lua, because programs have come to depend
 * on the order of {@code pairs}, which is that of the slots.
 *
 * <p>Each entry has a slot of its own, and entries whose keys have the same <em>home</em> slot form a chain from there.
 * An entry that is not at home gives way to a key that belongs in its slot. Free slots are taken from the top down. An
 * entry that is set to nil keeps its slot, until a key with that home reuses it or the table is rebuilt.
 */
abstract class HashPart extends HeapObject {
    static final int ENTRY_SIZE = 44;

    /** Stands for no slots, so that a look-up needs no test for that. */
    private static final Entry[] NO_SLOTS = {null};

    @Nullable
    Entry[] slots = NO_SLOTS;

    /** No slot from this one on is free. */
    private int freeLimit;

    /** The entry with that key, whose value may be nil; or null. */
    @SuppressWarnings("ReferenceEquality")
    final @Nullable Entry find(LuaString key) {
        Entry entry = slots[key.hashCode() & (slots.length - 1)];
        while (entry != null && entry.key != key && !(entry.key instanceof LuaString other && key.isSameKey(other))) {
            entry = entry.next;
        }
        return entry;
    }

    /** Like {@link #find(LuaString)}, but finds only a key that is the very same object, and needs no call. */
    @SuppressWarnings("ReferenceEquality")
    final @Nullable Entry findIdentical(LuaString key) {
        Entry entry = slots[key.knownHash() & (slots.length - 1)];
        while (entry != null && entry.key != key) {
            entry = entry.next;
        }
        return entry;
    }

    final @Nullable Entry find(double key) {
        Entry entry = slots[homeOf(key)];
        while (entry != null && !(entry.key instanceof Double other && other == key)) {
            entry = entry.next;
        }
        return entry;
    }

    final @Nullable Entry find(Object key) {
        if (key instanceof LuaString string) {
            return find(string);
        }
        if (key instanceof Double number) {
            return find(number.doubleValue());
        }
        Entry entry = slots[homeOf(key)];
        while (entry != null && entry.key != key) {
            entry = entry.next;
        }
        return entry;
    }

    /** Adds an entry with the value nil for a key that has none, or returns null if no slot is free. */
    final @Nullable Entry add(Object key) {
        int home = homeOf(key);
        Entry resident = slots[home];
        if (resident != null && resident.isNil()) {
            resident.key = key;
            return resident;
        }
        return hasSlots() && (resident == null || hasFreeSlot()) ? place(new Entry(key), home) : null;
    }

    /** Adds an entry from the slots that {@link #resetSlots} has dropped. The new slots have room for it. */
    final void addAgain(Entry entry) {
        entry.next = null;
        int home = homeOf(entry.key);
        if (slots[home] != null && !hasFreeSlot()) {
            throw new IllegalStateException("A table was rebuilt too small");
        }
        place(entry, home);
    }

    /** Starts anew with that many free slots, which is 0 or a power of two. */
    final void resetSlots(int count) {
        slots = count == 0 ? NO_SLOTS : new Entry[count];
        freeLimit = count;
    }

    final int slotCount() {
        return hasSlots() ? slots.length : 0;
    }

    private boolean hasSlots() {
        return slots != NO_SLOTS;
    }

    /** If there is one, it is the slot just below {@link #freeLimit} afterwards. */
    private boolean hasFreeSlot() {
        while (freeLimit > 0 && slots[freeLimit - 1] != null) {
            freeLimit--;
        }
        return freeLimit > 0;
    }

    private Entry place(Entry entry, int home) {
        Entry resident = slots[home];
        if (resident == null) {
            put(entry, home);
        } else if (homeOf(resident.key) == home) {
            entry.next = resident.next;
            resident.next = entry;
            put(entry, --freeLimit);
        } else {
            put(resident, --freeLimit);
            put(entry, home);
        }
        return entry;
    }

    private void put(Entry entry, int slot) {
        entry.slot = slot;
        slots[slot] = entry;
    }

    private int homeOf(Object key) {
        if (key instanceof Double number) {
            return homeOf(number.doubleValue());
        }
        return (key instanceof Boolean truth ? (truth ? 1 : 0) : key.hashCode()) & (slots.length - 1);
    }

    private int homeOf(double key) {
        long bits = Double.doubleToRawLongBits(key + 0.0);
        return Integer.remainderUnsigned((int) bits + (int) (bits >>> 32), (slots.length - 1) | 1);
    }

    static final class Entry extends Cell {
        Object key;

        @Nullable
        Entry next;

        int slot;

        Entry(Object key) {
            this.key = key;
        }
    }
}
