package io.mortise.api.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.ModuleValue;
import io.mortise.api.value.SortedMapValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import org.jspecify.annotations.Nullable;

/**
 * A plug-in's own data type. Keep the instance in a constant, and return it from {@link io.mortise.api.Extension#dataTypes}.
 * {@link Keyspace#map} opens a key of the type as a sorted map of bytes:
 *
 * <pre>{@code
 * static final DataType QUEUE = new DataType("delayed-queue", 1);
 *
 * call.keyspace().map(call.key(1), QUEUE).put(dueTime, job);
 * }</pre>
 *
 * <p>{@code TYPE} gives the type's name, and the commands of other types get {@code WRONGTYPE}. No object of the plug-in
 * is stored, so the server can keep, save and replicate the keys while the plug-in is not loaded. To change the stored
 * layout, raise the version and add an {@linkplain #withUpgrade upgrade}.
 *
 * <p>Redis cannot load such a key, unless it has the same type and you add an {@linkplain #withCodec RDB codec}. For data
 * that any Redis must be able to load, use {@link #string} or {@link #hash} instead. Those store an ordinary string or
 * hash, which other commands can change, and mark it with a hidden tag:
 *
 * <pre>
 * tag     | 00 'M' 'T' | name, in ASCII | 00 | version, one byte |
 * string  | tag | content |
 * hash    the field 00 'M' 'T' holds the tag
 * </pre>
 */
public final class DataType {

    /** What {@link #storedVersion} returns for a key that does not exist. */
    public static final int ABSENT = 0;

    static final Bytes MARK = Bytes.of("\0MT");

    private static final int MAX_VERSION = 127;

    private final String name;
    private final int version;
    private final Bytes tag;
    private final @Nullable Upgrade upgrade;
    private final @Nullable RdbCodec codec;

    /**
     * Declares a type.
     *
     * @param name up to 64 letters, digits, dots, underscores and hyphens, which no other bundle should use
     * @param version from 1 to 127
     */
    public DataType(String name, int version) {
        this(name, version, null, null);
    }

    private DataType(String name, int version, @Nullable Upgrade upgrade, @Nullable RdbCodec codec) {
        if (!name.matches("[A-Za-z0-9._-]{1,64}") || version < 1 || version > MAX_VERSION) {
            throw new IllegalArgumentException("Bad name or version for a data type: '" + name + "', " + version);
        }
        this.name = name;
        this.version = version;
        this.tag = ModuleValue.tagOf(name, version);
        this.upgrade = upgrade;
        this.codec = codec;
    }

    /** Returns this type with the code that converts a value of an older version when {@link Keyspace#map} opens it. */
    public DataType withUpgrade(Upgrade conversion) {
        return new DataType(name, version, conversion, codec);
    }

    /**
     * Returns this type with a codec for Redis's RDB format. The type's name must be that of the Redis module type, which
     * has nine characters, or {@link RdbCodec#ARRAY}. The type's write commands must be {@link io.mortise.api.command.Flag#VERBATIM}, or use {@link
     * io.mortise.api.command.Call#journalAs}, so that Redis can read the journal too.
     */
    public DataType withCodec(RdbCodec rdbCodec) {
        if (!name.matches("[A-Za-z0-9_-]{9}") && !name.equals(RdbCodec.ARRAY)) {
            throw new IllegalArgumentException("'" + name + "' is not the name of a Redis module type");
        }
        return new DataType(name, version, upgrade, rdbCodec);
    }

    /** The name that {@code TYPE} gives. */
    public String name() {
        return name;
    }

    /** The {@link ModuleValue#tag()} of this version's values. */
    public Bytes tag() {
        return tag;
    }

    /** The codec for Redis's RDB format, or null. */
    public @Nullable RdbCodec codec() {
        return codec;
    }

    /**
     * Returns a stored value in this version's layout, for reading. That is the value itself, or else a converted copy in
     * memory. An {@link Indexer} needs this, because it sees values as they are stored.
     *
     * @throws CommandException if the value is of another type, or cannot be converted
     */
    public SortedMapValue current(Value stored) {
        if (stored instanceof ModuleValue module && module.tag().equals(tag)) {
            return module;
        }
        int old = versionOf(stored);
        SortedMapValue converted = SortedMapValue.inMemory();
        if (old == ModuleValue.RAW) {
            decode(RawModuleValue.open((ModuleValue) stored), converted);
        } else if (upgrade != null && old < version) {
            upgrade.convert(old, withoutTag(stored, old), converted);
        } else {
            throw old == version ? CommandException.wrongType() : otherVersion(old);
        }
        if (converted.isEmpty()) {
            throw new CommandException(
                    "ERR converting the key's value of the type " + name + " has left nothing of it");
        }
        return converted;
    }

    /**
     * Returns the content of a key that is stored as a string. Throws {@code WRONGTYPE} for another type or version.
     */
    public StringValue string(Keyspace keyspace, Key key) {
        check(keyspace, key);
        return new TaggedString(keyspace.string(key), hiddenTag(version));
    }

    /** Returns the fields of a key that is stored as a hash. Throws {@code WRONGTYPE} for another type or version. */
    public HashValue hash(Keyspace keyspace, Key key) {
        check(keyspace, key);
        return new TaggedHash(keyspace.hash(key), hiddenTag(version));
    }

    /**
     * Returns the version of a key that is stored as a string or hash, or {@link #ABSENT}. Throws {@code WRONGTYPE} for
     * another type.
     */
    public int storedVersion(Keyspace keyspace, Key key) {
        ValueType type = keyspace.type(key);
        return type == null ? ABSENT : versionOf(type == ValueType.HASH ? keyspace.hash(key) : keyspace.string(key));
    }

    private int versionOf(Value stored) {
        if (stored instanceof ModuleValue module && module.typeName().equals(name)) {
            return module.version();
        }
        Bytes expected = hiddenTag(version);
        int last = expected.length() - 1;
        Bytes found = null;
        if (stored instanceof HashValue hash) {
            found = hash.get(MARK);
        } else if (stored instanceof StringValue string && string.size() > last) {
            found = string.read(0, expected.length());
        }
        if (found == null
                || found.length() != expected.length()
                || !found.startsWith(expected.slice(0, last))
                || found.at(last) <= ABSENT) {
            throw CommandException.wrongType();
        }
        return found.at(last);
    }

    private Bytes hiddenTag(int ofVersion) {
        return Bytes.of(MARK + name + '\0' + (char) ofVersion);
    }

    private Value withoutTag(Value stored, int storedVersion) {
        if (stored instanceof HashValue hash) {
            return new TaggedHash(hash, hiddenTag(storedVersion));
        }
        return stored instanceof StringValue string ? new TaggedString(string, hiddenTag(storedVersion)) : stored;
    }

    private void decode(RdbCodec.Input input, SortedMapValue target) {
        if (codec == null || !codec.reads(input.encodingVersion())) {
            throw new CommandException("ERR the key holds the type " + name + " in encoding version "
                    + input.encodingVersion() + ", which its bundle cannot read");
        }
        try {
            codec.read(input, target);
            if (input.hasNext()) {
                throw new IllegalArgumentException("it has too many fields");
            }
        } catch (IllegalArgumentException e) {
            throw new CommandException("ERR the key holds a damaged value of the type " + name + ": " + e.getMessage());
        }
    }

    private void check(Keyspace keyspace, Key key) {
        int stored = storedVersion(keyspace, key);
        if (stored != ABSENT && stored != version) {
            throw otherVersion(stored);
        }
    }

    private CommandException otherVersion(int stored) {
        return new CommandException("WRONGTYPE The key holds version " + stored + " of the type " + name
                + ", and its bundle reads version " + version);
    }

    /** Converts a value of an older version. If it throws, the key stays as it is. */
    @FunctionalInterface
    public interface Upgrade {

        /**
         * Fills an empty map from the old value, which it must not change. The result must depend on nothing else.
         *
         * @param old a {@link SortedMapValue}, or what {@link DataType#string} or {@link DataType#hash} returned in that
         *     version
         */
        void convert(int oldVersion, Value old, SortedMapValue converted);
    }
}
