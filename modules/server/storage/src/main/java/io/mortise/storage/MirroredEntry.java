package io.mortise.storage;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An entry of the old store, whose changes are repeated on its copy; see {@link Mirror}. */
final class MirroredEntry implements Entry {

    private final Mirror mirror;
    private final Key key;
    private final Entry original;
    private @Nullable Entry targetEntry;

    MirroredEntry(Mirror mirror, Key key, Entry original) {
        this.mirror = mirror;
        this.key = key;
        this.original = original;
    }

    @Override
    public Value value() {
        return MirroredValue.of(this, original.type(), original.value());
    }

    @Override
    public void setString(Bytes value, long expiresAt) {
        original.setString(value, expiresAt);
        mirror.attempt(() -> {
            dropCopy();
            targetEntry = mirror.target(key).createString(key, value, expiresAt);
        });
    }

    @Override
    public void setExpiresAt(long expiresAt) {
        original.setExpiresAt(expiresAt);
        repeat(other -> other.setExpiresAt(expiresAt));
    }

    @Override
    public long bytesUsed() {
        return original.bytesUsed();
    }

    @Override
    public void commit() {
        original.commit();
        Entry changed = targetEntry;
        if (changed != null) {
            mirror.attempt(() -> {
                changed.setUsage(original.usage());
                changed.commit();
            });
        }
    }

    @Override
    public void delete() {
        original.delete();
        mirror.attempt(this::dropCopy);
    }

    /** Moves the value to an absent key of the same store, and a finished copy with it. */
    Entry rename(Key name) {
        Entry renamed = mirror.source(name).adopt(name, original);
        mirror.attempt(() -> {
            Entry finished = mirror.transferOf(key) == null ? targetEntry() : null;
            if (finished != null) {
                mirror.target(name).adopt(name, finished).commit();
            } else {
                dropCopy();
                mirror.copyOrQueue(name, renamed);
            }
        });
        return new MirroredEntry(mirror, name, renamed);
    }

    /**
     * Makes a change to the copy, if there is one. The change may be queued, so it must not refer to borrowed bytes.
     */
    void repeat(Consumer<Entry> change) {
        mirror.attempt(() -> {
            LargeValueCopy transfer = mirror.transferOf(key);
            Entry found = transfer == null ? targetEntry() : null;
            if (transfer != null) {
                transfer.defer(change);
            } else if (found != null) {
                change.accept(found);
            }
        });
    }

    /** Queues the key to be copied again, after a change that failed and may have been made in part. */
    void recopy() {
        mirror.attempt(this::dropCopy);
        mirror.pendingKeys.add(key.copy());
    }

    private @Nullable Entry targetEntry() {
        if (targetEntry == null) {
            targetEntry = mirror.target(key).find(key);
        }
        return targetEntry;
    }

    private void dropCopy() {
        if (mirror.transferOf(key) != null) {
            mirror.setTransfer(null);
        }
        Entry found = targetEntry();
        targetEntry = null;
        if (found != null) {
            found.delete();
        }
    }

    @Override
    public void prefetch(List<Bytes> elements) {
        original.prefetch(elements);
    }

    @Override
    public Bytes name() {
        return original.name();
    }

    @Override
    public ValueType type() {
        return original.type();
    }

    @Override
    public String encoding() {
        return original.encoding();
    }

    @Override
    public long expiresAt() {
        return original.expiresAt();
    }

    @Override
    public int usage() {
        return original.usage();
    }

    @Override
    public void setUsage(int usage) {
        original.setUsage(usage);
    }

    @Override
    public boolean isMarked() {
        return original.isMarked();
    }

    @Override
    public void setMarked(boolean marked) {
        original.setMarked(marked);
    }

    @Override
    public FrozenValue freeze() {
        return original.freeze();
    }
}
