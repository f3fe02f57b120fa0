package io.mortise.api.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Command;
import io.mortise.api.command.CommandException;
import io.mortise.api.command.Scope;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.ListValue;
import io.mortise.api.value.SetValue;
import io.mortise.api.value.SortedSetValue;
import io.mortise.api.value.StreamValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.ValueType;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One database, for the length of one command.
 *
 * <p>An expired key does not exist. A key that does not exist reads as an empty value of whichever type is asked for,
 * and is created by the first change to that value; a collection left empty is deleted when the command ends. Asking
 * for a type that the key does not hold throws {@link CommandException#wrongType()}.
 *
 * <p>Each change is journalled, breaks watches, wakes blocked clients and raises keyspace events: {@code new} for a
 * created key; the {@linkplain Command#event() command's event} for a changed value; {@code expire}, {@code persist} and
 * {@code del} for what they say. An operation that changes nothing does none of this.
 */
public interface Keyspace {

    /** The database's number. */
    int index();

    /** Whether the key holds anything. */
    boolean exists(Key key);

    /** The type that the key holds, or null if it does not exist. */
    @Nullable
    ValueType type(Key key);

    /** How the key is stored and used, or null if it does not exist. */
    @Nullable
    KeyDetails details(Key key);

    /** Counts as a use of the key, and tells whether it exists. Reading or changing a value is a use too. */
    boolean touch(Key key);

    /** Makes a key that exists look unused for that long, or for as long as the engine can count. */
    void setIdleSeconds(Key key, long seconds);

    /** Like {@link #setIdleSeconds}, for the count of uses. Of the two, the one that is not being kept is ignored. */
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
     * Replaces whatever the key holds with a string.
     *
     * @param expiresAt a time, {@link Expiry#NEVER} or {@link Expiry#KEEP}
     */
    void set(Key key, Bytes value, long expiresAt);

    /** The string, to read or change in parts. Any write creates the key, even one of no bytes. */
    StringValue string(Key key);

    /** Throws an {@code OOM} error unless the engine has room for that many more bytes. Call it before anything changes. */
    void requireRoom(long bytes);

    /** Throws an {@code OOM} error if the key's engine would keep a string that long on a Java heap with no room for it. */
    void requireRoomForString(Key key, long length);

    /** The hash, to read or change. */
    HashValue hash(Key key);

    /** The list, to read or change. */
    ListValue list(Key key);

    /** The set, to read or change. */
    SetValue members(Key key);

    /** The sorted set, to read or change. */
    SortedSetValue sortedSet(Key key);

    /** The stream. Unlike other collections, it stays when it is left empty. */
    StreamValue stream(Key key);

    /**
     * Deletes the key, and tells whether it existed. To overwrite a key of any type with a collection, delete it and
     * fill it: that raises {@code del} only if it stays empty.
     */
    boolean delete(Key key);

    /** The key's expiry time, {@link Expiry#NEVER} or {@link Expiry#ABSENT}. */
    long expiresAt(Key key);

    /** Sets the expiry time of a key that exists. A time that is not in the future deletes it. */
    void expireAt(Key key, long time);

    /** Removes the key's expiry time, and tells whether it had one. */
    boolean persist(Key key);

    /**
     * Moves a key that exists, with its expiry time, over a different key of this or another database. The handler
     * announces the events for both.
     */
    void move(Key key, Keyspace targetKeyspace, Key target);

    /** Like {@link #move}, but the source stays. */
    void copy(Key key, Keyspace targetKeyspace, Key target);

    /**
     * Raises an event for the key in place of the command's own. Call it after the change, once for each event, in the
     * order in which they should be seen.
     */
    void announce(Key key, EventClass eventClass, String event);

    /** The number of keys, expired ones that are not yet reclaimed included. It never shows half of another client's transaction. */
    long size();

    /**
     * Visits about {@code count} keys, and returns the cursor to go on from. A walk starts and ends with cursor 0, and
     * visits once every key that is there throughout. The names are safe to keep. Needs {@link Scope#SERVER} or {@link
     * Scope#CONCURRENT}. With the latter, the handler may be run again from its start, so it must have changed nothing.
     */
    long scan(long cursor, int count, BiConsumer<Bytes, ValueType> visitor);

    /**
     * Visits at most {@code limit} keys of a hash slot, and returns how many. On a cluster node the cost follows that
     * number. The names are safe to keep. Needs {@link Scope#SERVER}.
     */
    long keysInSlot(int slot, long limit, Consumer<Bytes> visitor);

    /** The name of some key, or null if there is none. Needs {@link Scope#SERVER}. */
    @Nullable
    Bytes randomKey();

    /** Deletes every key. Needs {@link Scope#SERVER}. */
    void clear();

    /** Exchanges the contents of two databases. Needs {@link Scope#SERVER}. */
    void swapWith(Keyspace other);
}
