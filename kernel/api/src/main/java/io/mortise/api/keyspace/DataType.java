package io.mortise.api.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.ValueType;

/**
 * A plug-in's own data type. A value is an ordinary string or hash, with a tag that holds the type's name and version.
 * The server stores, saves and replicates it like any other value, even while the plug-in is not loaded. The first
 * write to a new key adds the tag, and the values that this class returns hide it.
 *
 * <pre>
 * tag     | 00 'M' 'T' | name, in ASCII | 00 | version, one byte |
 * string  | tag | content |
 * hash    the field 00 'M' 'T' holds the tag
 * </pre>
 *
 * <p>To change the stored layout, raise the version. Use {@link #storedVersion} to detect an older key, and read that
 * key through a {@code DataType} with the old version.
 */
public final class DataType {

    /** What {@link #storedVersion} returns for a key that does not exist. */
    public static final int ABSENT = 0;

    static final Bytes MARK = Bytes.of("\0MT");

    private static final int MAX_VERSION = 127;

    private final String name;
    private final int version;
    private final Bytes tag;

    /**
     * Declares a type.
     *
     * @param name up to 64 letters, digits, dots and hyphens, which no other bundle should use
     * @param version from 1 to 127
     */
    public DataType(String name, int version) {
        if (!name.matches("[A-Za-z0-9.-]{1,64}") || version < 1 || version > MAX_VERSION) {
            throw new IllegalArgumentException("Bad name or version for a data type: '" + name + "', " + version);
        }
        this.name = name;
        this.version = version;
        this.tag = Bytes.of(MARK + name + '\0' + (char) version);
    }

    /**
     * Returns the content of a key that is stored as a string. Throws {@code WRONGTYPE} for another type or version.
     */
    public StringValue string(Keyspace keyspace, Key key) {
        check(keyspace, key);
        return new TaggedString(keyspace.string(key), tag);
    }

    /** Returns the fields of a key that is stored as a hash. Throws {@code WRONGTYPE} for another type or version. */
    public HashValue hash(Keyspace keyspace, Key key) {
        check(keyspace, key);
        return new TaggedHash(keyspace.hash(key), tag);
    }

    /** Returns the version in the key's tag, or {@link #ABSENT}. Throws {@code WRONGTYPE} for another type. */
    public int storedVersion(Keyspace keyspace, Key key) {
        ValueType type = keyspace.type(key);
        if (type == null) {
            return ABSENT;
        }
        Bytes stored = type == ValueType.HASH ? keyspace.hash(key).get(MARK) : head(keyspace.string(key));
        int last = tag.length() - 1;
        if (stored == null
                || stored.length() != tag.length()
                || !stored.startsWith(tag.slice(0, last))
                || stored.at(last) <= ABSENT) {
            throw CommandException.wrongType();
        }
        return stored.at(last);
    }

    private Bytes head(StringValue string) {
        return string.read(0, (int) Math.min(string.size(), tag.length()));
    }

    private void check(Keyspace keyspace, Key key) {
        int stored = storedVersion(keyspace, key);
        if (stored != ABSENT && stored != version) {
            throw new CommandException("WRONGTYPE The key holds version " + stored + " of the type " + name
                    + ", and its bundle reads version " + version);
        }
    }
}
