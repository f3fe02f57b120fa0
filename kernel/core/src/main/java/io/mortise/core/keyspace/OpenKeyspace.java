package io.mortise.core.keyspace;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.engine.Entry;
import io.mortise.api.keyspace.EventClass;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.KeyDetails;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.ValueType;
import io.mortise.core.journal.Verb;
import io.mortise.core.memory.Heap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One database as one command sees it. */
final class OpenKeyspace implements Keyspace {

    private final Access access;
    private final Database database;

    OpenKeyspace(Access access, Database database) {
        this.access = access;
        this.database = database;
    }

    @Override
    public int index() {
        return database.index;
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
    public @Nullable KeyDetails details(Key key) {
        Entry entry = access.peek(database, key);
        return entry == null ? null : access.step.databases.usage.details(entry);
    }

    @Override
    public boolean touch(Key key) {
        Entry entry = access.read(database, key);
        if (entry != null) {
            access.step.databases.usage.used(entry, access.step.random());
        }
        return entry != null;
    }

    @Override
    public void setIdleSeconds(Key key, long seconds) {
        access.step.databases.usage.setIdleSeconds(requireNonNull(existing(key).visibleEntry()), seconds);
    }

    @Override
    public void setUseCount(Key key, int count) {
        access.step.databases.usage.setCount(requireNonNull(existing(key).visibleEntry()), count);
    }

    @Override
    public long bytesUsed(Key key) {
        access.commit();
        Entry entry = access.peek(database, key);
        return entry == null ? 0 : entry.bytesUsed();
    }

    @Override
    public @Nullable Bytes get(Key key) {
        Entry entry = access.use(access.read(database, key));
        if (entry != null && entry.type() != ValueType.STRING) {
            throw CommandException.wrongType();
        }
        return entry == null ? null : wholeString(entry);
    }

    @Override
    public @Nullable Bytes getIfString(Key key) {
        Entry entry = access.use(access.read(database, key));
        return entry == null || entry.type() != ValueType.STRING ? null : wholeString(entry);
    }

    @Override
    public void set(Key key, Bytes value, long expiresAt) {
        open(key).set(value, expiresAt);
    }

    @Override
    public StringValue string(Key key) {
        return new TrackedString(open(key), access.step.databases.budget().heap());
    }

    @Override
    public void requireRoom(long bytes) {
        access.step.requireRoomIn(database, bytes);
        if (!database.contents().engine.isPersistent()) {
            access.step.requireRoom(0, 0, bytes);
        }
    }

    @Override
    public void requireRoomForString(Key key, long length) {
        open(key).requireRoomForString(length, length);
    }

    @Override
    public HashValue hash(Key key) {
        HashValue hash = new TrackedHash(open(key));
        return access.hidesExpired() ? LiveFields.of(hash, access.step.expiryClock()) : hash;
    }

    @Override
    public ListValue list(Key key) {
        return new TrackedList(open(key));
    }

    @Override
    public SetValue members(Key key) {
        return new TrackedSet(open(key));
    }

    @Override
    public SortedSetValue sortedSet(Key key) {
        return new TrackedSortedSet(open(key));
    }

    @Override
    public StreamValue stream(Key key) {
        return new TrackedStream(open(key));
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
        if (time <= access.step.expiryClock()) {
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
            source.record(Verb.RENAME).add(target.name());
        } else {
            recordCopy(source, destination);
            source.record(Verb.DEL);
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
        if (access.step.hasListeners()) {
            open(key).announce(eventClass, event);
        }
    }

    @Override
    public long size() {
        return whole().size();
    }

    @Override
    public long scan(long cursor, int count, BiConsumer<Bytes, ValueType> visitor) {
        return whole().scan(cursor, count, visitor);
    }

    @Override
    public long keysInSlot(int slot, long limit, Consumer<Bytes> visitor) {
        return whole().keysInSlot(slot, limit, visitor);
    }

    @Override
    public @Nullable Bytes randomKey() {
        return whole().randomKey();
    }

    @Override
    public void clear() {
        whole().clear();
    }

    @Override
    public void swapWith(Keyspace other) {
        whole().swapWith(access.step.databases.get(other.index()));
    }

    /** An engine that keeps its data in files copies a string to the heap, which may be too small for it. */
    private Bytes wholeString(Entry entry) {
        StringValue string = (StringValue) entry.value();
        return database.contents().engine.isPersistent() && string.size() >= Heap.LARGE
                ? access.step.databases.budget().heap().buffer(string.size(), string::bytes)
                : string.bytes();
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
        OpenKey destination = access.open(access.step.databases.get(keyspace.index()), key);
        if (destination.equals(source)) {
            throw new CommandException("ERR source and destination objects are the same");
        }
        return destination;
    }

    private static void recordCopy(OpenKey source, OpenKey destination) {
        source.record(Verb.COPY)
                .add(destination.key.name())
                .add("DB")
                .add(destination.database.index)
                .add("REPLACE");
    }

    WholeDatabase whole() {
        access.requireGate();
        access.commit();
        return new WholeDatabase(access, database);
    }
}
