package io.mortise.core.keyspace;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.Partition;
import io.mortise.api.engine.Pieces;
import io.mortise.api.engine.StoreFullException;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.SortedMapValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import io.mortise.core.journal.JournalBuffer;
import io.mortise.core.journal.JournalCommand;
import io.mortise.core.memory.JavaHeap;
import org.jspecify.annotations.Nullable;

/** One key while a command has it open. Every change that a command makes to a key goes through here. */
final class OpenKey {

    /** Anything that watchers and waiters must hear of. */
    private static final int TOUCHED = 1;

    private static final int VALUE = 1 << 1;
    private static final int EXPIRY_SET = 1 << 2;
    private static final int PERSISTED = 1 << 3;

    private static final int MOVED_AWAY = 1 << 4;

    /** Emptied and filled again. A reader of the journal deletes the key in between, and so loses its expiry time. */
    private static final int REFILLED = 1 << 5;

    /** The entry has changes that it has not been told to commit. */
    private static final int UNCOMMITTED = 1 << 6;

    /** The indexers have been told to remove the key, and are still to be given its new value. */
    private static final int UNINDEXED = 1 << 7;

    final Database database;
    final Key key;

    @Nullable
    OpenKey next;

    private final KeyspaceAccess access;
    private @Nullable Entry entry;
    private @Nullable Value value;
    private boolean existed;
    private int changes;

    private @Nullable KeyEvents events;

    OpenKey(KeyspaceAccess access, Database database, Key key, @Nullable Entry entry) {
        this.access = access;
        this.database = database;
        this.key = key;
        this.entry = entry;
        this.existed = entry != null;
    }

    void load(@Nullable Entry found) {
        hold(found);
        existed = found != null;
    }

    /** The entry, unless the command has emptied it. */
    @Nullable
    Entry visibleEntry() {
        return isEmptied() ? null : entry;
    }

    /** The engine's value of any type, unless the command has emptied it. */
    @Nullable
    Value visibleValue() {
        Entry visible = visibleEntry();
        return visible == null ? null : value(visible);
    }

    /** The engine's value for reading, or null if the key does not exist. */
    @Nullable
    Value stored(ValueType type) {
        if (entry == null) {
            return null;
        }
        if (entry.type() != type) {
            throw CommandException.wrongType();
        }
        return value(entry);
    }

    /** The engine's value for a change, created if need be. Call {@link #changed()} if the change does anything. */
    Value writable(ValueType type) {
        Value stored = stored(type);
        beforeChange();
        if (stored == null) {
            return value(created(partition().create(key, type)));
        }
        changes |= isEmptied() ? REFILLED : 0;
        return stored;
    }

    /** Notes that the value has changed, and tells whether to record how. */
    boolean changed() {
        return note(VALUE);
    }

    /** Like {@link #changed()}, for one field of a hash. */
    boolean changed(Bytes field) {
        if (access.unit.wantsFields()) {
            events().fieldChanged(field);
        }
        return changed();
    }

    /** Notes that an element of that many bytes has been written. */
    void grew(long bytes) {
        access.memory.wrote(bytes);
    }

    /** Refuses to make the string that long, before anything has changed, if the heap has no room for it. */
    void requireRoomForString(long length, long added) {
        if (database.store().isOnHeap()) {
            access.memory.requireRoom(added < JavaHeap.LARGE ? 0 : 1, length, length + length / 4);
        }
    }

    /** Refuses to store that many more bytes, before anything has changed, if the engine has no room for them. */
    void requireRoom(long bytes) {
        access.requireRoom(database, bytes);
    }

    boolean isUncommitted() {
        return has(UNCOMMITTED);
    }

    /** Like {@link #changed()}, for a change that only the journal must hear of. */
    boolean changedQuietly() {
        grew(0);
        access.noteChange();
        return access.isRecording();
    }

    /** Has the key's waiters look at it again, after a quiet change. */
    void wakeWaiters() {
        access.unit.readyKeys().add(database, key);
    }

    /** Begins the record of a change, with the key as its first argument. */
    JournalBuffer record(JournalCommand command) {
        return access.unit.journal().record(database.index(), command).add(key.name());
    }

    /** Like {@link #record(JournalCommand)}, for a subcommand. */
    JournalBuffer record(JournalCommand command, String subcommand) {
        return access.unit
                .journal()
                .record(database.index(), command)
                .add(subcommand)
                .add(key.name());
    }

    /** Like {@link #record(JournalCommand)}, for a variadic command. */
    JournalBuffer merge(JournalCommand command) {
        return access.unit.journal().merge(database.index(), command, key.name());
    }

    void set(Bytes string, long expiry) {
        boolean readerKeepsExpiry = expiry == Expiry.KEEP && !isEmptied();
        long expiresAt = expiry != Expiry.KEEP ? expiry : entry != null ? entry.expiresAt() : Expiry.NEVER;
        beforeChange();
        if (entry == null) {
            created(partition().createString(key, string, expiresAt));
        } else {
            if ((entry.expiresAt() == Expiry.NEVER) != (expiresAt == Expiry.NEVER)) {
                access.unit.countChanged(database, key);
            }
            if (access.unit.hasListeners()
                    && (expiry != Expiry.KEEP || access.command().event().equals("set"))) {
                // A counter keeps its expiry time, and is only changed.
                events().overwritten(entry.type(), ValueType.STRING);
            }
            entry.setString(string, expiresAt);
            value = null;
        }
        grew(string.length());
        if (note(expiry >= 0 ? VALUE | EXPIRY_SET : VALUE)) {
            JournalBuffer record = record(JournalCommand.SET).add(string);
            if (readerKeepsExpiry) {
                record.add("KEEPTTL");
            } else if (expiresAt != Expiry.NEVER) {
                record.add("PXAT").add(expiresAt);
            }
        }
    }

    boolean delete() {
        if (entry == null) {
            return false;
        }
        boolean visible = !isEmptied();
        discard();
        changes &= ~VALUE;
        if (note(TOUCHED)) {
            record(JournalCommand.DEL);
        }
        return visible;
    }

    void setExpiry(long expiresAt) {
        beforeWrite();
        requireNonNull(entry).setExpiresAt(expiresAt);
        if (!has(UNINDEXED)) {
            database.indexers().expiryChanged(key, expiresAt);
        }
        access.unit.countChanged(database, key);
        grew(0);
        if (note(expiresAt == Expiry.NEVER ? PERSISTED : EXPIRY_SET)) {
            recordExpiry(expiresAt);
        }
    }

    /** Takes the source's value and expiry time in place of its own. The caller records it. */
    void takeOver(OpenKey source) {
        if (database.store().canAdoptFrom(source.database.store())) {
            if (!database.equals(source.database)) {
                access.memory.requireRoomIn(
                        database.index(),
                        database.store(),
                        requireNonNull(source.entry).bytesUsed());
            }
            vacate();
            source.beforeChange();
            source.commit();
            int usage = requireNonNull(source.entry).usage();
            created(partition().adopt(key, source.entry)).setUsage(usage);
            arrived();
            access.unit.countChanged(source.database, source.key);
            source.hold(null);
        } else {
            copyFrom(source);
            source.discard();
        }
        source.note(MOVED_AWAY);
    }

    /** Takes a copy of the source's value and expiry time in place of its own. The caller records it. */
    void copyFrom(OpenKey source) {
        Entry original = requireNonNull(source.entry);
        long bytes = original.bytesUsed();
        access.memory.requireRoomIn(database.index(), database.store(), bytes);
        if (database.store().isOnHeap()) {
            access.memory.requireRoom(original.type() == ValueType.STRING ? 1 : 0, bytes, bytes);
        }
        boolean replaces = entry != null;
        vacate();
        try {
            created(Pieces.copy(original, partition(), key));
        } catch (StoreFullException filledMeanwhile) {
            if (replaces && access.isRecording()) {
                record(JournalCommand.DEL);
            }
            throw filledMeanwhile;
        }
        arrived();
        grew(bytes);
    }

    /**
     * Replaces the value by another form of the same data, and returns the new entry. No client is told, and a read-only
     * command may do it too. The caller records it.
     */
    Entry convertTo(Bytes tag, SortedMapValue content) {
        Entry old = requireNonNull(entry);
        long expiresAt = old.expiresAt();
        int usage = old.usage();
        unindex();
        database.store().beforeChange(key, old);
        old.delete();
        hold(null);

        Entry fresh = partition().create(key, ValueType.MODULE);
        database.store().created(key, fresh);
        hold(fresh);
        ModuleValue map = (ModuleValue) value(fresh);
        map.setTag(tag);
        content.visit(0, false, (field, bytes) -> {
            grew((long) field.length() + bytes.length());
            return map.put(field, bytes);
        });
        fresh.setExpiresAt(expiresAt);
        fresh.setUsage(usage);
        fresh.commit();
        reindex();
        return fresh;
    }

    void announce(EventClass eventClass, String event) {
        if (access.unit.hasListeners()) {
            events().announce(eventClass, event);
        }
    }

    /** Deletes the key if it was left empty, and makes its changes known. */
    void end(String commandEvent) {
        ValueType type = entry == null ? null : entry.type();
        if (isEmptied()) {
            discard();
        } else if (has(REFILLED) && entry != null && entry.expiresAt() != Expiry.NEVER && access.isRecording()) {
            recordExpiry(entry.expiresAt());
        }
        if (has(UNCOMMITTED) && entry != null) {
            access.lookup.usage().modified(entry);
        }
        commit();
        if (has(UNINDEXED)) {
            reindex();
        }
        if (has(TOUCHED)) {
            access.unit.keyChanged(database, key, access.session);
            if (access.unit.hasListeners()) {
                raiseEvents(type, commandEvent);
            }
        }
        changes = 0;
        events = null;
        existed = entry != null;
    }

    /** Has the engine store what has been changed so far. */
    void commit() {
        if (has(UNCOMMITTED) && entry != null) {
            changes &= ~UNCOMMITTED;
            entry.commit();
        }
    }

    private void raiseEvents(@Nullable ValueType type, String commandEvent) {
        if (has(VALUE) && type != null) {
            events().valueChanged(type, commandEvent);
        }
        if (entry == null) {
            events().genericIf(existed && !has(MOVED_AWAY), "del");
        } else {
            events().overwrittenIfDiscarded(entry.type());
            events().genericIf(has(EXPIRY_SET), "expire");
            events().genericIf(has(PERSISTED), "persist");
        }
    }

    private KeyEvents events() {
        if (events == null) {
            events = new KeyEvents(access.unit, database, key);
        }
        return events;
    }

    private void recordExpiry(long expiresAt) {
        if (expiresAt == Expiry.NEVER) {
            record(JournalCommand.PERSIST);
        } else {
            record(JournalCommand.PEXPIREAT).add(expiresAt);
        }
    }

    private void beforeChange() {
        beforeWrite();
        unindex();
    }

    private void unindex() {
        if (!database.indexers().isEmpty() && !has(UNINDEXED)) {
            changes |= UNINDEXED;
            if (entry != null) {
                database.indexers().remove(key, entry.type(), value(entry));
            }
        }
    }

    private void reindex() {
        changes &= ~UNINDEXED;
        if (entry != null) {
            database.indexers().add(key, entry);
        } else {
            database.indexers().deleted(key);
        }
    }

    /** Comes before any change, also one that leaves the value as it is. */
    private void beforeWrite() {
        access.requireWriter();
        changes |= UNCOMMITTED;
        if (entry != null) {
            database.store().beforeChange(key, entry);
        }
    }

    private void vacate() {
        beforeChange();
        if (entry != null) {
            discard();
            note(TOUCHED);
        }
        existed = false;
    }

    /** Notes a value that has come whole from another key. */
    private void arrived() {
        changes |= TOUCHED;
        if (!access.hasChanged()) {
            access.noteChange();
        }
    }

    private void discard() {
        if (entry != null) {
            beforeChange();
            if (access.unit.hasListeners()) {
                events().discarded(existed ? entry.type() : null);
            }
            entry.delete();
            access.unit.countChanged(database, key);
            hold(null);
        }
    }

    private Entry created(Entry fresh) {
        hold(fresh);
        access.unit.countChanged(database, key);
        access.lookup.usage().created(fresh);
        grew(key.name().length());
        database.store().created(key, fresh);
        if (access.unit.hasListeners()) {
            events().created(fresh.type(), existed);
        }
        return fresh;
    }

    private void hold(@Nullable Entry held) {
        entry = held;
        value = null;
    }

    private Value value(Entry held) {
        if (value == null) {
            value = held.value();
        }
        return value;
    }

    /** A value is only ever emptied through the cached handle, so a key without one need not be asked. */
    private boolean isEmptied() {
        return value != null && entry != null && entry.type().vanishesWhenEmpty() && value.isEmpty();
    }

    private boolean note(int change) {
        changes |= TOUCHED | change;
        access.noteChange();
        return access.isRecording();
    }

    private boolean has(int change) {
        return (changes & change) != 0;
    }

    private Partition partition() {
        return database.store().partitionOf(key);
    }
}
