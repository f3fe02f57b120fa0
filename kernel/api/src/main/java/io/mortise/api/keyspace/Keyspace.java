package io.mortise.api.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Scope;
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
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One database, valid until the handler returns. The kernel implements this interface.
 *
 * <p>An expired key does not exist. A missing key reads as an empty value of the type that you ask for, and the first
 * change to that value creates the key. A collection that is left empty is deleted when the command ends. Asking for
 * the wrong type throws {@link CommandException#wrongType()}.
 *
 * <p>For each change, the kernel writes the journal, invalidates {@code WATCH}, wakes blocked clients and raises
 * keyspace events. A created key raises {@code new}, and a changed value raises the command's {@link Command#event()}.
 * Setting an expiry time raises {@code expire}, removing it raises {@code persist}, and deleting a key raises
 * {@code del}. An operation that changes nothing has none of these effects.
 */
public interface Keyspace {

    /** The database's number. */
    int index();

    /** Returns whether the key exists. */
    boolean exists(Key key);

    /** The type that the key holds, or null if it does not exist. */
    @Nullable
    ValueType type(Key key);

    /** The name that {@code TYPE} gives, such as {@code zset} or {@code ReJSON-RL}, or null if the key does not exist. */
    @Nullable
    String typeName(Key key);

    /** How the key is stored and used, or null if it does not exist. */
    @Nullable
    KeyDetails details(Key key);

    /**
     * Records an access to the key, for eviction, and returns whether the key exists. Reading or changing a value also
     * records an access.
     */
    boolean touch(Key key);

    /**
     * Sets the time since an existing key's last access, up to the largest that can be stored. Ignored under an LFU
     * policy.
     */
    void setIdleSeconds(Key key, long seconds);

    /** Sets an existing key's access frequency. Ignored unless an LFU policy is active. */
    void setUseCount(Key key, int count);

    /** About how many bytes the key and its value take, or 0 if it does not exist. */
    long bytesUsed(Key key);

    /** The whole string, or null if the key does not exist. */
    @Nullable
    Bytes get(Key key);

    /** The whole string, or null if the key does not exist or holds another type. */
    @Nullable
    Bytes getIfString(Key key);

    /**
     * Stores a string under the key, replacing a value of any type.
     *
     * @param expiresAt a time in Unix milliseconds, {@link Expiry#NEVER} or {@link Expiry#KEEP}
     */
    void set(Key key, Bytes value, long expiresAt);

    /**
     * Returns the string, for reading or changing parts of it. Any write creates the key, even a write of zero bytes.
     */
    StringValue string(Key key);

    /**
     * Throws an {@code OOM} error unless the engine has room for that many more bytes. Call it before changing
     * anything.
     */
    void requireRoom(long bytes);

    /**
     * Throws an {@code OOM} error if the key's engine stores strings on the Java heap, and one of that length does not
     * fit.
     */
    void requireRoomForString(Key key, long length);

    /** The hash, to read or change. */
    HashValue hash(Key key);

    /** The list, to read or change. */
    ListValue list(Key key);

    /** The set, to read or change. */
    SetValue members(Key key);

    /** The sorted set, to read or change. */
    SortedSetValue sortedSet(Key key);

    /** The stream, to read or change. Unlike other collections, an empty stream is not deleted. */
    StreamValue stream(Key key);

    /**
     * The value of a plug-in's own type, to read or change. A key that is left without a field is deleted, so a type with
     * empty values needs a field for a header.
     *
     * <p>A value of an older version is first {@linkplain DataType#withUpgrade converted}, even by a read-only command. The
     * key keeps its expiry time. A replica converts only a copy, until its primary sends the converted value.
     */
    SortedMapValue map(Key key, DataType type);

    /**
     * The value of any plug-in's type as it is stored, for commands such as {@code DUMP}. To create the key, call {@link
     * ModuleValue#setTag} before the first write.
     */
    ModuleValue moduleValue(Key key);

    /**
     * Deletes the key, and returns whether it existed. To overwrite a key of any type with a collection, delete the key
     * and then fill the collection. The {@code del} event is raised only if the key is still missing when the command
     * ends.
     */
    boolean delete(Key key);

    /** Returns the key's expiry time in Unix milliseconds, {@link Expiry#NEVER} or {@link Expiry#ABSENT}. */
    long expiresAt(Key key);

    /** Sets an existing key's expiry time, in Unix milliseconds. A time that is not in the future deletes the key. */
    void expireAt(Key key, long time);

    /** Removes the key's expiry time, and returns whether it had one. */
    boolean persist(Key key);

    /**
     * Moves an existing key's value and expiry time to a different key, in this or another database. The target is
     * overwritten. The handler must {@link #announce} the events for both keys.
     */
    void move(Key key, Keyspace targetKeyspace, Key target);

    /** Like {@link #move}, but keeps the source key. */
    void copy(Key key, Keyspace targetKeyspace, Key target);

    /**
     * Raises a keyspace event for the key, instead of the command's default event. Call it after the change. To raise
     * several events, call it once for each, in order.
     */
    void announce(Key key, EventClass eventClass, String event);

    /**
     * Has the clients that are {@linkplain io.mortise.api.command.Call#block blocked} on the key try again when this command
     * ends. Every change does that anyway. Call it when a key has become ready without a change, as when time has passed.
     */
    void signalReady(Key key);

    /**
     * Returns the number of keys, including expired keys that are not deleted yet. The count includes either all or
     * none of another client's transaction.
     */
    long size();

    /**
     * Visits about {@code count} keys, and returns the next cursor. A full scan starts with cursor 0, and ends when 0
     * is returned. It visits each key that exists throughout the scan exactly once. The names are safe to keep.
     *
     * <p>Requires {@link Scope#SERVER} or {@link Scope#CONCURRENT}. With {@code CONCURRENT}, the kernel may abandon the
     * handler in this method and run it again from the start. The handler must therefore have no side effects before
     * its last scan.
     */
    long scan(long cursor, int count, BiConsumer<Bytes, ValueType> visitor);

    /**
     * Locks a key that the request does not name, and returns what the reader makes of it. The reader may read that key
     * through this keyspace. It must not keep a view, or call this method again. Check {@link
     * io.mortise.api.session.Users#mayRead} first.
     *
     * <p>Requires {@link Scope#SERVER}, or {@link Scope#CONCURRENT} in a command that does not write. If the key is busy, a
     * {@link io.mortise.api.command.Flag#LONG_RUNNING} command waits for it. Any other is run again, as with {@link #scan}.
     */
    <T extends @Nullable Object> T withKey(Bytes name, Function<Key, T> reader);

    /** Like {@link #scan}, and tells the visitor each key's {@link #typeName}. */
    long scanTypeNames(long cursor, int count, BiConsumer<Bytes, String> visitor);

    /** Like {@link #scanTypeNames}, for the keys of one hash slot. On a cluster node it passes few keys of other slots. */
    long scanSlot(int slot, long cursor, int count, BiConsumer<Bytes, String> visitor);

    /**
     * Visits at most {@code limit} keys of a hash slot, and returns how many it visited. On a cluster node, the cost is
     * proportional to that number. The names are safe to keep. Requires {@link Scope#SERVER}.
     */
    long keysInSlot(int slot, long limit, Consumer<Bytes> visitor);

    /** Returns the name of a random key, or null if the database is empty. Requires {@link Scope#SERVER}. */
    @Nullable
    Bytes randomKey();

    /** Deletes every key. Requires {@link Scope#SERVER}. */
    void clear();

    /** Exchanges the contents of two databases. Requires {@link Scope#SERVER}. */
    void swapWith(Keyspace other);
}
