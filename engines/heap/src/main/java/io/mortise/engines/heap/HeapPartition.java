package io.mortise.engines.heap;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Hasher;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.heap.index.ExpiryIndex;
import io.mortise.engines.heap.index.KeyIndex;
import io.mortise.engines.heap.index.KeyPointer;
import io.mortise.engines.heap.memory.Arena;
import io.mortise.engines.heap.memory.Slabs;
import io.mortise.engines.heap.packed.PackedValues;
import io.mortise.engines.heap.packed.ValueFormat;
import io.mortise.engines.heap.stream.HeapStream;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Records in an arena, the two indexes that lead to them, and the overflow table for what does not fit in one. */
final class HeapPartition implements Partition {

    private static final VarHandle VERSION = versionHandle();
    private static final int REINDEX_ROUNDS = 8;
    private static final int SCANNED_TOGETHER = 128;

    private final Slabs slabs;
    private final Hasher hasher;
    private final EncodingRules encodingRules;
    private final Arena arena;
    private final KeyIndex keys;
    private final ExpiryIndex expiryIndex = new ExpiryIndex();
    private final OverflowTable overflow = new OverflowTable();
    private long expiringSize;

    /** Takes what a prefetch reads, so that the compiler keeps the reads. */
    @SuppressWarnings("UnusedVariable")
    private int touched;

    /** See {@link #version()}. */
    private long version;

    HeapPartition(int number, Slabs slabs, Hasher hasher, EncodingRules encodingRules) {
        this.slabs = slabs;
        this.hasher = hasher;
        this.encodingRules = encodingRules;
        this.arena = new Arena(slabs);
        this.keys = new KeyIndex(number, hasher.slotBits());
    }

    @Override
    public long size() {
        return keys.size();
    }

    @Override
    public long expiringSize() {
        return expiringSize;
    }

    @Override
    public @Nullable Entry find(Key key) {
        for (long pointer = keys.first(key.hash()); pointer != KeyPointer.NONE; pointer = keys.next(pointer)) {
            HeapEntry entry = HeapEntry.at(this, pointer);
            if (entry.hasName(key.name())) {
                return entry;
            }
        }
        return null;
    }

    @Override
    public Entry create(Key key, ValueType type) {
        ValueFormat format = ValueFormat.first(type);
        if (format != ValueFormat.STREAM) {
            return add(key, format, PackedValues.empty(format), Expiry.NEVER);
        }
        HeapEntry entry = add(key, ValueFormat.STRING, Bytes.EMPTY, Expiry.NEVER);
        entry.setLarge(format, new HeapStream(encodingRules()));
        return entry;
    }

    @Override
    public Entry createString(Key key, Bytes value, long expiresAt) {
        if (value.length() <= KeyRecord.MAX_INLINE_VALUE) {
            return add(key, ValueFormat.STRING, value, expiresAt);
        }
        Object overflowValue = HeapEntry.copyForOverflow(value);
        HeapEntry entry = add(key, ValueFormat.STRING, Bytes.EMPTY, expiresAt);
        entry.setOverflowString(overflowValue);
        return entry;
    }

    @Override
    public Entry adopt(Key key, Entry source) {
        HeapEntry from = (HeapEntry) source;
        Object overflowValue = from.overflowValue();
        HeapEntry entry = add(key, from.format(), overflowValue == null ? from.bytes() : Bytes.EMPTY, from.expiresAt());
        if (overflowValue != null) {
            entry.setOverflowValue(from.format(), overflowValue);
        }
        entry.setFieldDeadline(from.fieldDeadline());
        entry.setUsage(from.usage());
        from.delete();
        return entry;
    }

    @Override
    public long position(Key key) {
        return KeyPointer.position(key.hash());
    }

    /** The records lie all over the slabs, so they are visited in groups whose cache misses overlap. */
    @Override
    public long scan(long from, int count, Consumer<Entry> visitor) {
        long next = from;
        int wanted = Math.max(1, count);
        do {
            LongStream.Builder group = LongStream.builder();
            next = keys.scan(next, Math.min(wanted, SCANNED_TOGETHER), group);
            long[] pointers = group.build().toArray();
            touched = RecordPrefetch.touch(slabs, pointers);
            for (long pointer : pointers) {
                visitor.accept(HeapEntry.at(this, pointer));
            }
            wanted -= pointers.length;
        } while (wanted > 0 && next < END);
        return next;
    }

    @Override
    public Entry random(RandomGenerator random) {
        return HeapEntry.at(this, keys.random(random));
    }

    /** Keys whose expiry was put off are moved in the index as they come up, as far as the limit allows for. */
    @Override
    public List<Bytes> due(long now, int limit) {
        List<Bytes> names = new ArrayList<>();
        for (int round = 1; ; round++) {
            List<HeapEntry> lagging = new ArrayList<>();
            expiryIndex.visitDue(now, limit, (time, position) -> {
                for (HeapEntry entry : indexedAt(time, position)) {
                    if (entry.deadline() != time) {
                        lagging.add(entry);
                    }
                    if (Expiry.hasPassed(entry.deadline(), now) && names.size() < limit) {
                        names.add(entry.name().copy());
                    }
                }
            });
            lagging.forEach(KeyRecord::reindex);
            if (lagging.isEmpty() || round == REINDEX_ROUNDS) {
                return names;
            }
            names.clear();
        }
    }

    @Override
    public void tidy() {
        arena.compact((from, to) -> {
            Bytes name = HeapEntry.at(this, KeyPointer.of(0, to)).name();
            repoint(KeyPointer.of(hasher.keyHash(name), from), to);
        });
    }

    /**
     * A number that changes after a record has been deleted or moved. So a pointer that was found without the lock is
     * still in the index if the version is the same as before that search.
     */
    long version() {
        return (long) VERSION.getAcquire(this);
    }

    /** The key's entry, if a pointer that was found at that version is still the key's; otherwise null. */
    @Nullable
    Entry findAt(long pointer, long foundAt, Key key) {
        if (pointer == KeyPointer.NONE || foundAt != version) {
            return null;
        }
        HeapEntry entry = HeapEntry.at(this, pointer);
        return entry.hasName(key.name()) ? entry : null;
    }

    boolean hasChores(long now) {
        return expiryIndex.hasDue(now) || arena.needsCompaction();
    }

    long bytesUsed() {
        return arena.usedBytes() + keys.bytesUsed() + expiryIndex.bytesUsed() + overflow.bytesUsed();
    }

    /** Points the key index at a record's new address, and returns its new pointer. */
    long repoint(long pointer, long address) {
        long moved = KeyPointer.of(pointer, address);
        keys.replace(pointer, moved);
        VERSION.setRelease(this, version + 1);

        return moved;
    }

    /** Takes a deleted record's pointer out of the key index. */
    void removePointer(long pointer) {
        try {
            keys.remove(pointer);
        } finally { // The index may run out of memory as it shrinks, after it has dropped the pointer.
            VERSION.setRelease(this, version + 1);
        }
    }

    void countExpiring(int change) {
        expiringSize += change;
    }

    Slabs slabs() {
        return slabs;
    }

    Hasher hasher() {
        return hasher;
    }

    EncodingRules encodingRules() {
        return encodingRules;
    }

    Arena arena() {
        return arena;
    }

    KeyIndex keys() {
        return keys;
    }

    ExpiryIndex expiryIndex() {
        return expiryIndex;
    }

    OverflowTable overflow() {
        return overflow;
    }

    private HeapEntry add(Key key, ValueFormat format, Bytes value, long expiresAt) {
        long address = KeyRecord.write(this, key.name(), format, value, expiresAt);
        long pointer = KeyPointer.of(key.hash(), address);
        keys.add(pointer);
        if (expiresAt != Expiry.NEVER) {
            expiryIndex.add(Math.max(0, expiresAt), KeyPointer.position(pointer));
            expiringSize++;
        }
        return HeapEntry.at(this, pointer);
    }

    private static VarHandle versionHandle() {
        try {
            return MethodHandles.lookup().findVarHandle(HeapPartition.class, "version", long.class);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError(e.getMessage(), e);
        }
    }

    /** The entries that a pair of the expiry index stands for. Keys can share a position, though few do. */
    private List<HeapEntry> indexedAt(long time, long position) {
        List<HeapEntry> entries = new ArrayList<>(1);
        for (long pointer = keys.first(position << Integer.SIZE);
                pointer != KeyPointer.NONE;
                pointer = keys.next(pointer)) {
            HeapEntry entry = HeapEntry.at(this, pointer);
            if (entry.indexedTime() == time) {
                entries.add(entry);
            }
        }
        return entries;
    }
}
