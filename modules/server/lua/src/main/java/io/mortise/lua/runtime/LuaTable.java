package io.mortise.lua.runtime;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A table. Its methods are raw: they ignore the metatable. The keys from 1 up to some size are in an array, and all
 * others in the {@link HashPart}. Both grow when C Lua's would, so {@code #} gives the same border for a table with holes.
 */
public final class LuaTable extends HashPart {
    static final String READ_ONLY = "Attempt to modify a readonly table";

    private static final int SIZE = 56;
    private static final int MIN_CAPACITY = 4;
    private static final Object[] NO_ITEMS = {};
    private static final double[] NO_NUMBERS = {};

    // The array, in the way that Values describes. A reference is null beside a number. The numbers stay empty until
    // one is stored. Both arrays may have spare capacity beyond the size, which holds nil.
    private @Nullable Object[] references = NO_ITEMS;
    private double[] numbers = NO_NUMBERS;
    private int arraySize;

    @Nullable
    LuaTable metatable;

    private boolean readOnly;
    private final MemoryAccount memory;

    public LuaTable(MemoryAccount memory) {
        memory.allocate(SIZE);
        this.memory = memory;
    }

    /** A table with an array of that size, and room for that many other entries. */
    public LuaTable(MemoryAccount memory, int arraySize, int entries) {
        this(memory);
        setArraySize(arraySize);
        if (entries > 0) {
            memory.allocate((long) ENTRY_SIZE * TableSizes.roundUp(entries));
            resetSlots(TableSizes.roundUp(entries));
        }
    }

    /** A table for that many items, with the size that it would have after they were appended one by one. */
    public static LuaTable forList(MemoryAccount memory, int items) {
        return new LuaTable(memory, TableSizes.roundUp(items), 0);
    }

    public @Nullable Object get(LuaString key) {
        Entry entry = find(key);
        return entry == null ? null : entry.get();
    }

    public @Nullable Object get(int index) {
        if (isInArray(index)) {
            return item(index - 1);
        }
        Entry entry = find((double) index);
        return entry == null ? null : entry.get();
    }

    public @Nullable Object get(@Nullable Object key) {
        if (key instanceof Double number && number.intValue() == number) {
            return get(number.intValue());
        }
        Entry entry = key == null ? null : find(key);
        return entry == null ? null : entry.get();
    }

    public void set(int index, @Nullable Object value) {
        if (isInArray(index) && !readOnly) {
            setItem(index - 1, value);
        } else {
            set((Object) (double) index, value);
        }
    }

    /** Throws a {@link LuaError} if the table is read-only, or the key is nil or NaN. */
    public void set(@Nullable Object key, @Nullable Object value) {
        String refusal = refusalOf(key);
        if (refusal != null) {
            throw LuaError.of(refusal);
        }
        store(requireNonNull(key), value);
    }

    /** A border: an index that holds a value, or 0, such that the next index holds nil. */
    public int length() {
        if (arraySize == 0 || !isNilItem(arraySize - 1)) {
            return slotCount() == 0 ? arraySize : lengthBeyondArray();
        }
        int present = 0;
        int absent = arraySize;
        while (absent - present > 1) {
            int middle = (present + absent) >>> 1;
            if (isNilItem(middle - 1)) {
                absent = middle;
            } else {
                present = middle;
            }
        }
        return present;
    }

    /** The first position from that one on which holds an entry, or -1. Positions start at 0, in the order of {@code next}. */
    public int nextPosition(int from) {
        for (int position = from; position < arraySize; position++) {
            if (!isNilItem(position)) {
                return position;
            }
        }
        for (int slot = Math.max(0, from - arraySize); slot < slots.length; slot++) {
            Entry entry = slots[slot];
            if (entry != null && !entry.isNil()) {
                return arraySize + slot;
            }
        }
        return -1;
    }

    /** The position after that of a key, or 0 for nil. Throws a {@link LuaError} if the table never had the key. */
    public int positionAfter(@Nullable Object key) {
        if (key == null) {
            return 0;
        }
        int index = arrayIndexOf(key);
        if (index > 0) {
            return index;
        }
        Entry entry = find(key);
        if (entry == null) {
            throw LuaError.of("invalid key to 'next'");
        }
        return arraySize + entry.slot + 1;
    }

    public Object keyAt(int position) {
        return position < arraySize ? (Object) (position + 1.0) : requireNonNull(slots[position - arraySize]).key;
    }

    public @Nullable Object valueAt(int position) {
        return position < arraySize
                ? item(position)
                : requireNonNull(slots[position - arraySize]).get();
    }

    /** The number of positions, which is what a traversal costs. */
    public int positionCount() {
        return arraySize + slots.length;
    }

    public @Nullable LuaTable metatable() {
        return metatable;
    }

    /** Throws a {@link LuaError} if the table is read-only. */
    public void setMetatable(@Nullable LuaTable replacement) {
        if (readOnly) {
            throw LuaError.of(READ_ONLY);
        }
        metatable = replacement;
        if (Metamethod.MODE.in(replacement) != null) {
            memory.noteWeakTable();
        }
    }

    public boolean isReadOnly() {
        return readOnly;
    }

    /** Forbids all changes from now on, and returns the table. Such a table counts towards no memory limit. */
    public LuaTable freeze() {
        readOnly = true;
        return this;
    }

    /** Why nothing can be stored under the key, or null. */
    @Nullable
    String refusalOf(@Nullable Object key) {
        if (readOnly) {
            return READ_ONLY;
        }
        if (key == null) {
            return "table index is nil";
        }
        return key instanceof Double number && number.isNaN() ? "table index is NaN" : null;
    }

    /** Whether a store needs no check and no metamethod. */
    boolean isPlain() {
        return metatable == null && !readOnly;
    }

    boolean isInArray(int index) {
        return index >= 1 && index <= arraySize;
    }

    /** Copies an item to a slot of the stack. Returns false if the array has no value at that index. */
    boolean loadItem(int index, CallStack stack, int slot) {
        if (!isInArray(index)) {
            return false;
        }
        double number = index <= numbers.length ? numbers[index - 1] : Double.NaN;
        Object reference = references[index - 1];
        if (reference == null && Double.isNaN(number)) {
            return false;
        }
        stack.set(slot, number, reference);
        return true;
    }

    /** The entry for the key, which is added with the value nil if there is none. */
    Cell findOrAdd(LuaString key) {
        Entry entry = find(key);
        while (entry == null && (entry = add(key)) == null) {
            growFor(key);
        }
        return entry;
    }

    /** As in C Lua, a new key takes a slot even for the value nil. */
    void store(Object key, @Nullable Object value) {
        int index = arrayIndexOf(key);
        if (index > 0) {
            setItem(index - 1, value);
            return;
        }
        Entry entry = find(key);
        if (entry == null && (entry = add(key)) == null) {
            growFor(key);
            store(key, value);
        } else {
            entry.set(value);
        }
    }

    /** Makes the array at least that large, for a constructor whose last call has given more items. */
    void reserveItems(int size) {
        if (size > arraySize) {
            rebuild(size, slotCount());
        }
    }

    void setItem(int position, @Nullable Object value) {
        double number = Values.unbox(value);
        setItem(position, number, Double.isNaN(number) ? value : null);
    }

    /** The reference is null if the number is the value. */
    void setItem(int position, double number, @Nullable Object reference) {
        if (numbers.length == 0 && !Double.isNaN(number)) {
            setNumberCapacity(references.length);
        }
        if (position < numbers.length) {
            numbers[position] = number;
        }
        if (references[position] != reference) {
            references[position] = reference;
        }
    }

    boolean isNilItem(int position) {
        return references[position] == null && (position >= numbers.length || Double.isNaN(numbers[position]));
    }

    @Override
    String typeName() {
        return "table";
    }

    @Override
    boolean isShared() {
        return isReadOnly();
    }

    @Override
    long visit(Reachability walk) {
        if (readOnly) {
            return 0;
        }
        String mode = Metamethod.MODE.in(metatable) instanceof LuaString text ? text.toCString() : "";
        boolean weakKeys = mode.contains("k");
        boolean weakValues = mode.contains("v");
        walk.add(metatable);
        for (Object reference : references) {
            walk.add(reference, weakValues);
        }
        for (Entry entry : slots) {
            if (entry != null) {
                walk.add(entry.key, weakKeys || entry.isNil());
                walk.add(entry.reference, weakValues);
            }
        }
        if (weakKeys || weakValues) {
            walk.afterwards(() -> clearGarbage(walk));
        }
        return SIZE + 4L * references.length + 8L * numbers.length + (long) ENTRY_SIZE * slotCount();
    }

    private void clearGarbage(Reachability walk) {
        Arrays.setAll(references, position -> walk.isGarbage(references[position]) ? null : references[position]);
        for (Entry entry : slots) {
            if (entry != null && (walk.isGarbage(entry.key) || walk.isGarbage(entry.reference))) {
                entry.set(null);
            }
        }
    }

    private @Nullable Object item(int position) {
        return position < numbers.length ? Values.box(numbers[position], references[position]) : references[position];
    }

    /** The key as an index of the array, or 0. */
    private int arrayIndexOf(Object key) {
        int index = key instanceof Double number && number.intValue() == number ? number.intValue() : 0;
        return isInArray(index) ? index : 0;
    }

    private int lengthBeyondArray() {
        long present = arraySize;
        long absent = present + 1;
        while (get((int) absent) != null) {
            present = absent;
            absent *= 2;
            if (absent > Integer.MAX_VALUE - 2) {
                return firstBorder();
            }
        }
        while (absent - present > 1) {
            long middle = (present + absent) / 2;
            if (get((int) middle) == null) {
                absent = middle;
            } else {
                present = middle;
            }
        }
        return (int) present;
    }

    private int firstBorder() {
        int length = 0;
        while (get(length + 1) != null) {
            length++;
        }
        return length;
    }

    private void growFor(Object key) {
        if (slotCount() == 0 && key instanceof Double number && number == arraySize + 1 && hasNoHoles()) {
            setArraySize(TableSizes.roundUp(arraySize + 1));
            return;
        }
        TableSizes sizes = new TableSizes();
        sizes.add(key);
        for (int position = 0; position < arraySize; position++) {
            if (!isNilItem(position)) {
                sizes.addIndex(position + 1);
            }
        }
        for (Entry entry : slots) {
            if (entry != null && !entry.isNil()) {
                sizes.add(entry.key);
            }
        }
        rebuild(sizes.chooseArraySize(), sizes.slotCount());
    }

    private boolean hasNoHoles() {
        for (int position = 0; position < arraySize; position++) {
            if (isNilItem(position)) {
                return false;
            }
        }
        return true;
    }

    /** All memory is paid for first, because a refusal must not leave the table half rebuilt. */
    private void rebuild(int newArraySize, int newSlotCount) {
        memory.allocate((long) ENTRY_SIZE * Math.max(0, newSlotCount - slotCount()));
        int oldArraySize = arraySize;
        if (newArraySize > oldArraySize) {
            growArrayFromHashPart(newArraySize);
        }
        @Nullable Entry[] oldSlots = slots;
        resetSlots(newSlotCount);
        arraySize = newArraySize;
        for (int position = newArraySize; position < oldArraySize; position++) {
            if (!isNilItem(position)) {
                requireNonNull(add(position + 1.0)).set(item(position));
                setItem(position, null);
            }
        }
        for (int slot = oldSlots.length - 1; slot >= 0; slot--) {
            Entry entry = oldSlots[slot];
            if (entry != null && !entry.isNil()) {
                int index = arrayIndexOf(entry.key);
                if (index > 0) {
                    setItem(index - 1, entry.get());
                } else {
                    addAgain(entry);
                }
            }
        }
    }

    private void growArrayFromHashPart(int size) {
        reserveCapacity(size);
        for (Entry entry : slots) {
            if (numbers.length == 0 && entry != null && entry.key instanceof Double && !Double.isNaN(entry.number)) {
                setNumberCapacity(references.length);
            }
        }
    }

    private void setArraySize(int size) {
        reserveCapacity(size);
        arraySize = size;
    }

    private void reserveCapacity(int size) {
        if (size > references.length) {
            int capacity = Math.max(size, MIN_CAPACITY);
            memory.allocate(4L * (capacity - references.length));
            if (numbers.length > 0) {
                setNumberCapacity(capacity);
            }
            references = Arrays.copyOf(references, capacity);
        }
    }

    private void setNumberCapacity(int capacity) {
        int old = numbers.length;
        memory.allocate(8L * (capacity - old));
        numbers = Arrays.copyOf(numbers, capacity);
        Arrays.fill(numbers, old, capacity, Double.NaN);
    }
}
