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
    private final Pages pages;
    private final KeyIndex.Place place;
    private final KeyRecord record;
    private @Nullable PagedValue opened;

    /** What the partition's {@link Deadlines} know of the key. */
    private long knownDeadline;

    private boolean knownToExpire;

    /** The partition's count of marks set when this handle last knew its own, which another handle may change. */
    private int marksSeen;

    private boolean stored;

    PagedEntry(PagedPartition partition, KeyIndex.Place place, KeyRecord record, boolean stored) {
        this.partition = partition;
        this.pages = partition.pages;
        this.place = place;
        this.record = record;
        this.stored = stored;
        this.knownDeadline = record.deadline();
        this.knownToExpire = record.expiresAt != Expiry.NEVER;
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
            opened = partition.reader.read(record.type, new Space(pages, record.space, this::changed), record.value);
        }
        return opened;
    }

    @Override
    public String encoding() {
        return value().encoding();
    }

    @Override
    public void setString(Bytes value, long expiresAt) {
        pages.admit();
        freeValue();
        fill(value, expiresAt);
    }

    /** Makes a key that has no pages a string. */
    void fill(Bytes value, long expiresAt) {
        PagedString string =
                new PagedString(new Space(pages, Space.NONE, this::changed), ValueReader.empty(ValueType.STRING));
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
        return partition.usages().get(place.id(), record.usage);
    }

    @Override
    public void setUsage(int usage) {
        record.usage = usage;
        partition.usages().put(place.id(), usage);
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
            record.marked = KeyRecord.isMarked(pages.records.require(place.id()));
            marksSeen = partition.marksSet;
        }
        return record.marked;
    }

    @Override
    public void setMarked(boolean marked) {
        record.marked = marked;
        if (stored) {
            pages.records.put(place.id(), KeyRecord.withMark(pages.records.require(place.id()), marked));
            marksSeen = ++partition.marksSet;
        }
    }

    @Override
    public void commit() {
        if (partition.release(this)) {
            record.marked = isMarked();
            record.usage = partition.usages().take(place.id(), record.usage);
            pages.records.put(place.id(), record.encode(opened));
            stored = true;
            report(record.deadline(), record.expiresAt != Expiry.NEVER);
        }
    }

    @Override
    public FrozenValue freeze() {
        commit();
        return new View(pages, partition.reader, record);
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
            PagedValue copy = target.reader.read(record.type, new Space(target.pages, Space.NONE), value);
            new Transplant(pages, copy.space).copy(copy);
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
        partition.hold(this);
        partition.deadlines.expect(
                KeyRecord.earlier(record.expiresAt, opened == null ? record.valueDeadline : opened.deadline()));
    }

    private void freeValue() {
        boolean isLongString = record.type == ValueType.STRING && PagedString.isLong(record.value);
        if (opened != null || record.space != Space.NONE || isLongString) {
            value().free();
        }
    }

    private void unlink() {
        partition.release(this);
        partition.usages().take(place.id(), 0);
        partition.keys.remove(place);
        report(Expiry.NEVER, false);
        if (stored) {
            pages.records.remove(place.id());
        }
        if (record.nameBlob != null) {
            pages.free(record.nameBlob);
        }
    }

    private void report(long deadline, boolean expires) {
        partition.deadlines.move(place.id(), knownDeadline, deadline);
        partition.expiring += Boolean.compare(expires, knownToExpire);
        knownDeadline = deadline;
        knownToExpire = expires;
    }
}
