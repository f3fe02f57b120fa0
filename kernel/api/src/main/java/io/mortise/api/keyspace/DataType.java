package io.mortise.api.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.ValueType;

/**
 * A bundle's own data type: an ordinary string or hash that carries the type's name and version in a tag. The server
 * stores, saves and replicates it like any other, so its keys outlast the bundle. The first change to an absent key
 * writes the tag, and the values returned here hide it.
 *
 * <pre>
 * tag     | 00 'M' 'T' | name, in ASCII | 00 | version, one byte |
 * string  | tag | content |
 * hash    the field 00 'M' 'T' holds the tag
 * </pre>
 *
 * <p>To change a layout, raise the version, and use {@link #storedVersion} and the old type to convert older keys.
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

    /** The content of a key that is kept as a string. It is an error if the key has another type or version. */
    public StringValue string(Keyspace keyspace, Key key) {
        check(keyspace, key);
        return new TaggedString(keyspace.string(key), tag);
    }

    /** The fields of a key that is kept as a hash. It is an error if the key has another type or version. */
    public HashValue hash(Keyspace keyspace, Key key) {
        check(keyspace, key);
        return new TaggedHash(keyspace.hash(key), tag);
    }

    /** The version that wrote the key, or {@link #ABSENT}. It is an error if the key has another type. */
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
