package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.ValueType;
import io.mortise.core.journal.Verb;
import io.mortise.core.keyspace.Statistics.Counter;
import org.jspecify.annotations.Nullable;

/** Deletes what has expired, for commands that come across it and for the background sweep alike, and what is evicted. */
public final class Reaper {

    private static final int KEYS_PER_SWEEP = 64;
    private static final int FIELDS_PER_SWEEP = 64;

    private Reaper() {}

    /** Reclaims a little of a locked partition: expired keys and fields, then free space. */
    public static void sweep(Step step, Database database, int partitionIndex) {
        Partition partition = database.contents().store.partition(partitionIndex);
        for (Bytes name : partition.due(step.databases.sweepClock(step.now()), KEYS_PER_SWEEP)) {
            Key key = step.databases.keys().of(name);
            reap(step, database, key, partition.find(key), FIELDS_PER_SWEEP);
            step.finish();
        }
        step.finish();
        partition.tidy();
    }

    /** The entry without its expired fields, or null if nothing of it is left. */
    static @Nullable Entry reap(Step step, Database database, Key key, @Nullable Entry entry, int fieldLimit) {
        if (entry == null) {
            return null;
        }
        long expiresAt = entry.expiresAt();
        if (expiresAt != Expiry.NEVER && Expiry.hasPassed(expiresAt, step.expiryClock())) {
            expire(step, database, key, entry);
            return null;
        }
        if (entry.type() == ValueType.HASH && dueField(step, (HashValue) entry.value()) != null) {
            return expireFields(step, database, key, entry, fieldLimit);
        }
        return entry;
    }

    static void evict(Step step, Database database, Key key, Entry entry) {
        step.count(Counter.EVICTED_KEYS);
        remove(step, database, key, entry, EventClass.EVICTED, "evicted");
    }

    private static void expire(Step step, Database database, Key key, Entry entry) {
        step.count(Counter.EXPIRED_KEYS);
        remove(step, database, key, entry, EventClass.EXPIRED, "expired");
    }

    private static void remove(Step step, Database database, Key key, Entry entry, EventClass cause, String event) {
        database.contents().beforeChange(key, entry);
        entry.delete();
        if (step.effects.areWanted()) {
            step.effects.record(database.index, Verb.DEL).add(key.name());
        }
        step.raise(database, key, cause, event);
        step.signal(database, key, null);
    }

    private static @Nullable Entry expireFields(Step step, Database database, Key key, Entry entry, int limit) {
        database.contents().beforeChange(key, entry);
        HashValue hash = (HashValue) entry.value();
        Bytes field = dueField(step, hash);
        for (int removed = 0; field != null && removed < limit; removed++) {
            hash.remove(field);
            if (step.effects.areWanted()) {
                step.effects.merge(database.index, Verb.HDEL, key.name()).add(field);
            }
            step.count(Counter.EXPIRED_SUBKEYS);
            field = dueField(step, hash);
        }
        step.raise(database, key, EventClass.HASH, "hexpired");
        step.signal(database, key, null);
        if (!hash.isEmpty()) {
            entry.commit();
            return entry;
        }
        entry.delete();
        step.raise(database, key, EventClass.GENERIC, "del");
        return null;
    }

    private static @Nullable Bytes dueField(Step step, HashValue hash) {
        Bytes field = hash.firstToExpire();
        return field != null && Expiry.hasPassed(hash.expiresAt(field), step.expiryClock()) ? field.copy() : null;
    }
}
