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

/** An entry of the old store, whose changes are repeated on its twin; see {@link Mirror}. */
final class MirroredEntry implements Entry {

    private final Mirror mirror;
    private final Key key;
    private final Entry own;
    private @Nullable Entry twin;

    MirroredEntry(Mirror mirror, Key key, Entry own) {
        this.mirror = mirror;
        this.key = key;
        this.own = own;
    }

    @Override
    public Value value() {
        return MirroredValue.of(this, own.type(), own.value());
    }

    @Override
    public void setString(Bytes value, long expiresAt) {
        own.setString(value, expiresAt);
        mirror.attempt(() -> {
            dropTwin();
            twin = mirror.target(key).createString(key, value, expiresAt);
        });
    }

    @Override
    public void setExpiresAt(long expiresAt) {
        own.setExpiresAt(expiresAt);
        repeat(other -> other.setExpiresAt(expiresAt));
    }

    @Override
    public long bytesUsed() {
        return own.bytesUsed();
    }

    @Override
    public void commit() {
        own.commit();
        Entry changed = twin;
        if (changed != null) {
            mirror.attempt(() -> {
                changed.setUsage(own.usage());
                changed.commit();
            });
        }
    }

    @Override
    public void delete() {
        own.delete();
        mirror.attempt(this::dropTwin);
    }

    /** Moves the value to an absent key of the same store, and a finished twin with it. */
    Entry rename(Key name) {
        Entry renamed = mirror.source(name).adopt(name, own);
        mirror.attempt(() -> {
            Entry finished = mirror.transferOf(key) == null ? twin() : null;
            if (finished != null) {
                mirror.target(name).adopt(name, finished).commit();
            } else {
                dropTwin();
                mirror.follow(name, renamed);
            }
        });
        return new MirroredEntry(mirror, name, renamed);
    }

    /** Makes a change to the twin, if there is one. The change may be put off, so it must hold no view. */
    void repeat(Consumer<Entry> change) {
        mirror.attempt(() -> {
            Transfer transfer = mirror.transferOf(key);
            Entry found = transfer == null ? twin() : null;
            if (transfer != null) {
                transfer.putOff(change);
            } else if (found != null) {
                change.accept(found);
            }
        });
    }

    /** Has the key copied anew, after a change that failed and may have been made in part. */
    void distrustTwin() {
        mirror.attempt(this::dropTwin);
        mirror.owed.add(key.copy());
    }

    private @Nullable Entry twin() {
        if (twin == null) {
            twin = mirror.target(key).find(key);
        }
        return twin;
    }

    private void dropTwin() {
        if (mirror.transferOf(key) != null) {
            mirror.setTransfer(null);
        }
        Entry found = twin();
        twin = null;
        if (found != null) {
            found.delete();
        }
    }

    @Override
    public void prefetch(List<Bytes> elements) {
        own.prefetch(elements);
    }

    @Override
    public Bytes name() {
        return own.name();
    }

    @Override
    public ValueType type() {
        return own.type();
    }

    @Override
    public String encoding() {
        return own.encoding();
    }

    @Override
    public long expiresAt() {
        return own.expiresAt();
    }

    @Override
    public int usage() {
        return own.usage();
    }

    @Override
    public void setUsage(int usage) {
        own.setUsage(usage);
    }

    @Override
    public boolean isMarked() {
        return own.isMarked();
    }

    @Override
    public void setMarked(boolean marked) {
        own.setMarked(marked);
    }

    @Override
    public FrozenValue freeze() {
        return own.freeze();
    }
}
