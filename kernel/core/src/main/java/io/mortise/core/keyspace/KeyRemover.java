package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.ValueType;
import io.mortise.core.journal.JournalCommand;
import io.mortise.core.store.KeyHasher;
import io.mortise.spi.statistics.Counter;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Deletes the keys and hash fields that no command has asked to delete: those that have expired or are evicted. */
public final class KeyRemover {

    private static final int KEYS_PER_SWEEP = 64;
    private static final int FIELDS_PER_SWEEP = 64;

    private final AtomicUnit unit;
    private final KeyHasher hasher;

    public KeyRemover(AtomicUnit unit, KeyHasher hasher) {
        this.unit = unit;
        this.hasher = hasher;
    }

    /**
     * Deletes a few keys and fields of a locked partition that have expired.
     *
     * @param endUnit is run after each key, because each is journalled by itself
     */
    public void sweep(Database database, Partition partition, ExpirySuspension suspension, Runnable endUnit) {
        for (Bytes name : partition.due(suspension.sweepTime(unit.now()), KEYS_PER_SWEEP)) {
            Key key = hasher.key(name);
            Entry entry = partition.find(key);
            if (entry != null) {
                removeExpired(database, key, entry, FIELDS_PER_SWEEP);
            }
            endUnit.run();
        }
    }

    /** Returns the entry without its expired fields, or null if nothing of it is left. */
    @Nullable
    Entry removeExpired(Database database, Key key, Entry entry, int fieldLimit) {
        long expiresAt = entry.expiresAt();
        if (expiresAt != Expiry.NEVER && Expiry.hasPassed(expiresAt, unit.expiryTime())) {
            unit.counters().increment(Counter.EXPIRED_KEYS);
            remove(database, key, entry, EventClass.EXPIRED, "expired");
            return null;
        }
        if (entry.type() == ValueType.HASH && expiredField((HashValue) entry.value()) != null) {
            return removeExpiredFields(database, key, entry, fieldLimit);
        }
        return entry;
    }

    void evict(Database database, Key key, Entry entry) {
        unit.counters().increment(Counter.EVICTED_KEYS);
        remove(database, key, entry, EventClass.EVICTED, "evicted");
    }

    private void remove(Database database, Key key, Entry entry, EventClass cause, String event) {
        beforeChange(database, key, entry);
        entry.delete();
        database.indexers().deleted(key);
        unit.countChanged(database, key);
        if (unit.journal().isRecording()) {
            unit.journal().record(database.index(), JournalCommand.DEL).add(key.name());
        }
        unit.raiseEvent(database, key, cause, event);
        unit.keyChanged(database, key, null);
    }

    private @Nullable Entry removeExpiredFields(Database database, Key key, Entry entry, int limit) {
        beforeChange(database, key, entry);
        HashValue hash = (HashValue) entry.value();
        Bytes field = expiredField(hash);
        List<Bytes> expired = unit.wantsFields() ? new ArrayList<>() : null;
        for (int removed = 0; field != null && removed < limit; removed++) {
            hash.remove(field);
            if (expired != null) {
                expired.add(field);
            }
            if (unit.journal().isRecording()) {
                unit.journal()
                        .merge(database.index(), JournalCommand.HDEL, key.name())
                        .add(field);
            }
            unit.counters().increment(Counter.EXPIRED_SUBKEYS);
            field = expiredField(hash);
        }
        unit.raiseEvent(database, key, EventClass.HASH, "hexpired");
        if (expired != null) {
            unit.raiseFieldEvent(database, key, "hexpired", expired);
        }
        unit.keyChanged(database, key, null);
        if (!hash.isEmpty()) {
            entry.commit();
            database.indexers().add(key, entry);
            return entry;
        }
        entry.delete();
        database.indexers().deleted(key);
        unit.countChanged(database, key);
        unit.raiseEvent(database, key, EventClass.GENERIC, "del");
        return null;
    }

    private static void beforeChange(Database database, Key key, Entry entry) {
        if (!database.indexers().isEmpty()) {
            database.indexers().remove(key, entry.type(), entry.value());
        }
        database.store().beforeChange(key, entry);
    }

    private @Nullable Bytes expiredField(HashValue hash) {
        Bytes field = hash.firstToExpire();
        return field != null && Expiry.hasPassed(hash.expiresAt(field), unit.expiryTime()) ? field.copy() : null;
    }
}
