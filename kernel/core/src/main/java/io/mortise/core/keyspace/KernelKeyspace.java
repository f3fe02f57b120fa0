package io.mortise.core.keyspace;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.engine.Entry;
import io.mortise.api.engine.StorageEngine;
import io.mortise.api.keyspace.DataType;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.KeyDetails;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.keyspace.RdbCodec;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.SortedMapValue;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.ValueType;
import io.mortise.core.journal.JournalCommand;
import io.mortise.core.store.LockedStore;
import io.mortise.spi.statistics.Counter;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One database as one command sees it. */
public final class KernelKeyspace implements Keyspace {

    private final KeyspaceAccess access;
    private final Databases databases;
    private final Database database;

    public KernelKeyspace(KeyspaceAccess access, Databases databases, int index) {
        this.access = access;
        this.databases = databases;
        this.database = databases.get(index);
    }

    @Override
    public int index() {
        return database.index();
    }

    @Override
    public boolean exists(Key key) {
        return access.read(database, key) != null;
    }

    @Override
    public @Nullable ValueType type(Key key) {
        Entry entry = access.read(database, key);
        return entry == null ? null : entry.type();
    }

    @Override
    public @Nullable String typeName(Key key) {
        Entry entry = access.read(database, key);
        return entry == null ? null : typeNameOf(entry);
    }

    @Override
    public @Nullable KeyDetails details(Key key) {
        Entry entry = access.peek(database, key);
        if (entry == null) {
            return null;
        }
        KeyDetails details = access.lookup.usage().details(entry);
        return typeNameOf(entry).equals(RdbCodec.ARRAY)
                ? new KeyDetails("sliced-array", details.use(), details.isCounted())
                : details;
    }

    @Override
    public boolean touch(Key key) {
        Entry entry = access.read(database, key);
        if (entry != null) {
            access.lookup.usage().used(entry, access.unit.random());
        }
        return entry != null;
    }

    @Override
    public void setIdleSeconds(Key key, long seconds) {
        existing(key).commit(); // A later commit would count as the last change.
        access.lookup.usage().setIdleSeconds(requireNonNull(existing(key).visibleEntry()), seconds);
    }

    @Override
    public void setUseCount(Key key, int count) {
        access.lookup.usage().setCount(requireNonNull(existing(key).visibleEntry()), count);
    }

    @Override
    public long bytesUsed(Key key) {
        access.commitOpenKeys();
        Entry entry = access.peek(database, key);
        return entry == null ? 0 : entry.bytesUsed();
    }

    @Override
    public @Nullable Bytes get(Key key) {
        Entry entry = access.use(database, key);
        if (entry != null && entry.type() != ValueType.STRING) {
            throw CommandException.wrongType();
        }
        return entry == null ? null : wholeString(entry);
    }

    @Override
    public @Nullable Bytes getIfString(Key key) {
        Entry entry = access.use(database, key);
        return entry == null || entry.type() != ValueType.STRING ? null : wholeString(entry);
    }

    @Override
    public void set(Key key, Bytes value, long expiresAt) {
        open(key).set(value, expiresAt);
    }

    @Override
    public StringValue string(Key key) {
        OpenKey open = open(key);
        return new TrackedString(open, access.memory);
    }

    @Override
    public void requireRoom(long bytes) {
        access.requireRoom(database, bytes);
    }

    @Override
    public void requireRoomForString(Key key, long length) {
        open(key).requireRoomForString(length, length);
    }

    @Override
    public HashValue hash(Key key) {
        OpenKey open = open(key);
        HashValue hash = new TrackedHash(open);
        return access.hidesExpired() ? LiveFields.of(hash, access.unit.expiryTime()) : hash;
    }

    @Override
    public ListValue list(Key key) {
        OpenKey open = open(key);
        return new TrackedList(open);
    }

    @Override
    public SetValue members(Key key) {
        OpenKey open = open(key);
        return new TrackedSet(open);
    }

    @Override
    public SortedSetValue sortedSet(Key key) {
        OpenKey open = open(key);
        return new TrackedSortedSet(open);
    }

    @Override
    public StreamValue stream(Key key) {
        OpenKey open = open(key);
        return new TrackedStream(open);
    }

    @Override
    public SortedMapValue map(Key key, DataType type) {
        return ModuleValues.open(open(key), type, access);
    }

    @Override
    public ModuleValue moduleValue(Key key) {
        return new TrackedModuleValue(open(key), Bytes.EMPTY);
    }

    @Override
    public boolean delete(Key key) {
        return open(key).delete();
    }

    @Override
    public long expiresAt(Key key) {
        Entry entry = access.read(database, key);
        return entry == null ? Expiry.ABSENT : entry.expiresAt();
    }

    @Override
    public void expireAt(Key key, long time) {
        if (time <= access.unit.expiryTime()) {
            existing(key).delete();
        } else {
            existing(key).setExpiry(time);
        }
    }

    @Override
    public boolean persist(Key key) {
        OpenKey open = open(key);
        Entry entry = open.visibleEntry();
        if (entry == null || entry.expiresAt() == Expiry.NEVER) {
            return false;
        }
        open.setExpiry(Expiry.NEVER);
        return true;
    }

    @Override
    public void move(Key key, Keyspace targetKeyspace, Key target) {
        OpenKey source = existing(key);
        OpenKey destination = destination(source, targetKeyspace, target);
        destination.takeOver(source);
        if (!access.isRecording()) {
            return;
        }
        if (targetKeyspace.index() == index()) {
            source.record(JournalCommand.RENAME).add(target.name());
        } else {
            recordCopy(source, destination);
            source.record(JournalCommand.DEL);
        }
    }

    @Override
    public void copy(Key key, Keyspace targetKeyspace, Key target) {
        OpenKey source = existing(key);
        OpenKey destination = destination(source, targetKeyspace, target);
        destination.copyFrom(source);
        if (access.isRecording()) {
            recordCopy(source, destination);
        }
    }

    @Override
    public void announce(Key key, EventClass eventClass, String event) {
        if (access.unit.hasListeners()) {
            open(key).announce(eventClass, event);
        }
    }

    @Override
    public void signalReady(Key key) {
        access.peek(database, key); // It checks that the key is locked.
        access.unit.readyKeys().add(database, key);
    }

    @Override
    public long size() {
        if (!access.lookup.locks().isExclusive()) {
            return database.store().counts().keys();
        }
        access.commitOpenKeys();
        return database.store().size();
    }

    @Override
    public long scan(long cursor, int count, BiConsumer<Bytes, ValueType> visitor) {
        return scanEntries(cursor, count, (name, entry) -> visitor.accept(name, entry.type()));
    }

    @Override
    public <T extends @Nullable Object> T withKey(Bytes name, Function<Key, T> reader) {
        return new KeyScanner(access, database).withKey(name, reader);
    }

    @Override
    public long scanTypeNames(long cursor, int count, BiConsumer<Bytes, String> visitor) {
        return scanEntries(cursor, count, (name, entry) -> visitor.accept(name, typeNameOf(entry)));
    }

    @Override
    public long scanSlot(int slot, long cursor, int count, BiConsumer<Bytes, String> visitor) {
        return scanner().scanSlot(slot, cursor, count, (name, entry) -> visitor.accept(name, typeNameOf(entry)));
    }

    @Override
    public long keysInSlot(int slot, long limit, Consumer<Bytes> visitor) {
        beforeUseAsWhole();
        return new KeyScanner(access, database).keysInSlot(slot, limit, visitor);
    }

    @Override
    public @Nullable Bytes randomKey() {
        beforeUseAsWhole();
        return new KeyScanner(access, database).randomKey();
    }

    @Override
    public void clear() {
        beforeUseAsWhole();
        access.requireWriter();
        access.unit.counters().add(Counter.LAZYFREED_OBJECTS, database.store().size());
        databases.clear(database);
        cleared();
        if (access.isRecording()) {
            access.unit.journal().record(index(), JournalCommand.FLUSHDB);
        }
    }

    @Override
    public void swapWith(Keyspace otherKeyspace) {
        beforeUseAsWhole();
        access.requireWriter();
        Database other = databases.get(otherKeyspace.index());
        if (other.equals(database)) {
            return;
        }
        StorageEngine mine = database.store().engine();
        StorageEngine theirs = other.store().engine();
        if (!mine.equals(theirs) && !access.unit.isRepeat()) {
            throw new CommandException("ERR cannot swap databases on different storage engines: " + index() + " is on "
                    + mine.name() + ", and " + other.index() + " on " + theirs.name());
        }
        databases.swap(database, other);
        storeReplaced(database);
        storeReplaced(other);
        if (access.isRecording()) {
            access.unit
                    .journal()
                    .record(index(), JournalCommand.SWAPDB)
                    .add(index())
                    .add(other.index());
        }
    }

    /** Takes another store. Clients hear of it as of a flush, and the journal does not hear of it. */
    public void replaceWith(LockedStore replacement) {
        beforeUseAsWhole();
        access.requireWriter();
        databases.replace(database, replacement);
        cleared();
    }

    private long scanEntries(long cursor, int count, BiConsumer<Bytes, Entry> visitor) {
        return scanner().scan(cursor, count, visitor);
    }

    private KeyScanner scanner() {
        if (access.lookup.locks().holdsPartitions()) {
            access.requireGate();
        }
        access.commitOpenKeys();
        return new KeyScanner(access, database);
    }

    private static String typeNameOf(Entry entry) {
        return entry.type() == ValueType.MODULE
                ? ((ModuleValue) entry.value()).typeName()
                : entry.type().redisName();
    }

    private Bytes wholeString(Entry entry) {
        return database.store().isOnHeap()
                ? entry.string()
                : access.memory.copyToHeap(entry.value().size(), entry::string);
    }

    private OpenKey open(Key key) {
        return access.open(database, key);
    }

    private OpenKey existing(Key key) {
        OpenKey open = open(key);
        if (open.visibleEntry() == null) {
            throw CommandException.noSuchKey();
        }
        return open;
    }

    private OpenKey destination(OpenKey source, Keyspace keyspace, Key key) {
        OpenKey destination = access.open(databases.get(keyspace.index()), key);
        if (destination.equals(source)) {
            throw new CommandException("ERR source and destination objects are the same");
        }
        return destination;
    }

    private static void recordCopy(OpenKey source, OpenKey destination) {
        source.record(JournalCommand.COPY)
                .add(destination.key.name())
                .add("DB")
                .add(destination.database.index())
                .add("REPLACE");
    }

    private void beforeUseAsWhole() {
        access.requireGate();
        access.commitOpenKeys();
    }

    private void cleared() {
        storeReplaced(database);
        if (access.unit.hasListeners()) {
            access.unit.tellListeners(listener -> listener.cleared(index()));
        }
    }

    private void storeReplaced(Database changed) {
        access.noteChange();
        access.refresh();
        access.unit.readyKeys().addAll(changed);
    }
}
