package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/** A handle on a key. It reads the key's record once, gathers changes, and writes it back when they are committed. */
final class PagedEntry implements Entry {

    /** About what a key's record takes besides name and value, with its place in the index. */
    private static final long RECORD_OVERHEAD = 32;

    private final PagedPartition partition;
    private final PageManager pages;
    private final PagedKeyIndex.Location location;
    private final PagedKeyRecord record;
    private @Nullable PagedValue opened;

    /** The time under which the partition's {@link PagedExpiryIndex} has the key. */
    private long indexedDeadline;

    private boolean countedAsExpiring;

    /** The partition's {@code marksSet} when this handle last read its mark. If they differ, another handle may have changed the mark. */
    private int marksSeen;

    private boolean stored;

    PagedEntry(PagedPartition partition, PagedKeyIndex.Location location, PagedKeyRecord record, boolean stored) {
        this.partition = partition;
        this.pages = partition.pages;
        this.location = location;
        this.record = record;
        this.stored = stored;
        this.indexedDeadline = record.deadline();
        this.countedAsExpiring = record.expiresAt != Expiry.NEVER;
        this.marksSeen = partition.marksSet;
    }

    @Override
    public Bytes name() {
        return record.name(pages);
    }

    @Override
    public ValueType type() {
        return record.type;
    }

    @Override
    public PagedValue value() {
        if (opened == null) {
            opened =
                    partition.reader.read(record.type, new PageSpace(pages, record.space, this::changed), record.value);
        }
        return opened;
    }

    @Override
    public String encoding() {
        return value().encoding();
    }

    @Override
    public void setString(Bytes value, long expiresAt) {
        pages.checkWritable();
        freeValue();
        fill(value, expiresAt);
    }

    /** Sets the value to a string. The key must have no pages. */
    void fill(Bytes value, long expiresAt) {
        PagedString string = new PagedString(
                new PageSpace(pages, PageSpace.NONE, this::changed), ValueReader.empty(ValueType.STRING));
        record.type = ValueType.STRING;
        opened = string;
        string.fill(value);
        setExpiresAt(expiresAt);
    }

    @Override
    public long expiresAt() {
        return record.expiresAt;
    }

    @Override
    public void setExpiresAt(long expiresAt) {
        record.expiresAt = expiresAt;
        changed();
    }

    @Override
    public int usage() {
        return partition.usageCache().get(location.id(), record.usage);
    }

    @Override
    public void setUsage(int usage) {
        record.usage = usage;
        partition.usageCache().put(location.id(), usage);
    }

    /** It reads all the value's pages, though not its blobs. */
    @Override
    public long bytesUsed() {
        PagedValue value = value();
        return RECORD_OVERHEAD + name().length() + value.storedLength() + value.bytesOutside() + value.impliedZeros();
    }

    @Override
    public boolean isMarked() {
        if (stored && marksSeen != partition.marksSet) {
            record.marked = PagedKeyRecord.isMarked(pages.records.require(location.id()));
            marksSeen = partition.marksSet;
        }
        return record.marked;
    }

    @Override
    public void setMarked(boolean marked) {
        record.marked = marked;
        if (stored) {
            pages.records.put(location.id(), PagedKeyRecord.withMark(pages.records.require(location.id()), marked));
            marksSeen = ++partition.marksSet;
        }
    }

    @Override
    public void commit() {
        if (partition.clearUncommitted(this)) {
            record.marked = isMarked();
            record.usage = partition.usageCache().take(location.id(), record.usage);
            pages.records.put(location.id(), record.encode(opened));
            stored = true;
            updateExpiryIndex(record.deadline(), record.expiresAt != Expiry.NEVER);
        }
    }

    @Override
    public FrozenValue freeze() {
        commit();
        return new FrozenPagedValue(pages, partition.reader, record);
    }

    @Override
    public void delete() {
        freeValue();
        unlink();
    }

    /** Moves the value and the time to an absent key, whose entry it returns. */
    PagedEntry moveTo(PagedPartition target, Key key) {
        commit();
        boolean copied = target.pages != pages;
        Bytes value = record.value;
        long space = record.space;
        if (copied) {
            PagedValue copy = target.reader.read(record.type, new PageSpace(target.pages, PageSpace.NONE), value);
            new ValueCopier(pages, copy.space).copy(copy);
            ByteBuffer written = ByteBuffer.allocate(copy.storedLength());
            copy.write(written);
            value = Bytes.wrap(written.array());
            space = copy.space.number();
            freeValue();
        }
        unlink();
        PagedEntry moved = target.add(key, record.type);
        moved.record.value = value;
        moved.record.space = space;
        moved.record.valueDeadline = record.valueDeadline;
        moved.setExpiresAt(record.expiresAt);
        return moved;
    }

    /** Notes that the record has to be written. */
    void changed() {
        partition.setUncommitted(this);
        partition.expiryIndex.noteDeadline(
                PagedKeyRecord.earlier(record.expiresAt, opened == null ? record.valueDeadline : opened.deadline()));
    }

    private void freeValue() {
        boolean mayImplyZeros = record.type == ValueType.MODULE
                || (record.type == ValueType.STRING && PagedString.isLong(record.value));
        if (opened != null || record.space != PageSpace.NONE || mayImplyZeros) {
            value().free();
        }
    }

    private void unlink() {
        partition.clearUncommitted(this);
        partition.usageCache().take(location.id(), 0);
        partition.keys.remove(location);
        updateExpiryIndex(Expiry.NEVER, false);
        if (stored) {
            pages.records.remove(location.id());
        }
        if (record.nameBlob != null) {
            pages.free(record.nameBlob);
        }
    }

    private void updateExpiryIndex(long deadline, boolean expires) {
        partition.expiryIndex.move(location.id(), indexedDeadline, deadline);
        partition.expiring += Boolean.compare(expires, countedAsExpiring);
        indexedDeadline = deadline;
        countedAsExpiring = expires;
    }
}
