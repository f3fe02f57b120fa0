package io.mortise.engines.heap;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Hasher;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import io.mortise.engines.heap.index.ExpiryIndex;
import io.mortise.engines.heap.index.KeyIndex;
import io.mortise.engines.heap.index.Link;
import io.mortise.engines.heap.memory.Arena;
import io.mortise.engines.heap.memory.Slabs;
import io.mortise.engines.heap.packed.Form;
import io.mortise.engines.heap.packed.Thresholds;
import io.mortise.engines.heap.stream.HeapStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** Records in an arena, the two indexes that lead to them, and the annex for what does not fit in one. */
final class HeapPartition implements Partition {

    private final Slabs slabs;
    private final Hasher hasher;
    private final Thresholds thresholds;
    private final Arena arena;
    private final KeyIndex keys;
    private final ExpiryIndex deadlines = new ExpiryIndex();
    private final Annex annex = new Annex();
    private long expiringSize;

    HeapPartition(int number, Slabs slabs, Hasher hasher, Thresholds thresholds) {
        this.slabs = slabs;
        this.hasher = hasher;
        this.thresholds = thresholds;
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
        for (long link = keys.first(key.hash()); link != Link.NONE; link = keys.next(link)) {
            HeapEntry entry = new HeapEntry(this, link);
            if (entry.hasName(key.name())) {
                return entry;
            }
        }
        return null;
    }

    @Override
    public Entry create(Key key, ValueType type) {
        Form form = Form.first(type);
        if (form != Form.STREAM) {
            return add(key, form, form.emptyValue(), Expiry.NEVER);
        }
        HeapEntry entry = add(key, Form.STRING, Bytes.EMPTY, Expiry.NEVER);
        entry.setLarge(form, new HeapStream(thresholds()));
        return entry;
    }

    @Override
    public Entry createString(Key key, Bytes value, long expiresAt) {
        if (value.length() <= KeyRecord.MAX_INLINE_VALUE) {
            return add(key, Form.STRING, value, expiresAt);
        }
        Object outside = HeapEntry.outsideString(value);
        HeapEntry entry = add(key, Form.STRING, Bytes.EMPTY, expiresAt);
        entry.attachString(outside);
        return entry;
    }

    @Override
    public Entry adopt(Key key, Entry source) {
        HeapEntry from = (HeapEntry) source;
        Object outside = from.annexed();
        HeapEntry entry = add(key, from.form(), outside == null ? from.bytes() : Bytes.EMPTY, from.expiresAt());
        if (outside != null) {
            entry.attach(from.form(), outside);
        }
        entry.setFieldDeadline(from.fieldDeadline());
        entry.setUsage(from.usage());
        from.delete();
        return entry;
    }

    @Override
    public long position(Key key) {
        return Link.position(key.hash());
    }

    @Override
    public long scan(long from, int count, Consumer<Entry> visitor) {
        return keys.scan(from, count, link -> visitor.accept(new HeapEntry(this, link)));
    }

    @Override
    public Entry random(RandomGenerator random) {
        return new HeapEntry(this, keys.random(random));
    }

    @Override
    public List<Bytes> due(long now, int limit) {
        List<Bytes> names = new ArrayList<>();
        deadlines.visitDue(now, limit, address -> names.add(peek(address).name().copy()));
        return names;
    }

    @Override
    public void tidy() {
        arena.tidy((from, to) -> {
            HeapEntry moved = peek(to);
            relink(Link.of(hasher.keyHash(moved.name()), from), to, moved.deadline());
        });
    }

    boolean hasChores(long now) {
        return deadlines.hasDue(now) || arena.isUntidy();
    }

    long bytesUsed() {
        return arena.usedBytes() + keys.bytesUsed() + deadlines.bytesUsed() + annex.bytesUsed();
    }

    /** Points both indexes at a record's new address, and returns its new link. */
    long relink(long link, long address, long deadline) {
        long moved = Link.of(link, address);
        keys.replace(link, moved);
        deadlines.remove(deadline, Link.address(link));
        deadlines.add(deadline, address);
        return moved;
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

    Thresholds thresholds() {
        return thresholds;
    }

    Arena arena() {
        return arena;
    }

    KeyIndex keys() {
        return keys;
    }

    ExpiryIndex deadlines() {
        return deadlines;
    }

    Annex annex() {
        return annex;
    }

    private HeapEntry add(Key key, Form form, Bytes value, long expiresAt) {
        long address = KeyRecord.write(this, key.name(), form, value, expiresAt);
        long link = Link.of(key.hash(), address);
        keys.add(link);
        if (expiresAt != Expiry.NEVER) {
            deadlines.add(expiresAt, address);
            expiringSize++;
        }
        return new HeapEntry(this, link);
    }

    /** A handle that is only for reading, since it lacks the key's hash. */
    private HeapEntry peek(long address) {
        return new HeapEntry(this, Link.of(0, address));
    }
}
