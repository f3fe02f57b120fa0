package io.mortise.api.value;

import io.mortise.api.bytes.Bytes;

/**
 * A value of a plug-in's own data type, as an engine stores it: a sorted map, and a tag that names the type. Redis calls
 * such types <em>module types</em>. The author of a type needs only {@link SortedMapValue}.
 *
 * <pre>
 * tag:  | version: 1 | the type's name, in ASCII |
 * </pre>
 */
public interface ModuleValue extends SortedMapValue {

    /** The version of a {@link io.mortise.api.keyspace.RawModuleValue}, which no bundle has decoded yet. */
    int RAW = 0;

    /** Builds the tag for that type and version. */
    static Bytes tagOf(String typeName, int version) {
        return Bytes.of((char) version + typeName);
    }

    /** The tag. It is empty until it has been set. */
    Bytes tag();

    /** Sets the tag. The map must still be empty. */
    void setTag(Bytes tag);

    /** The name that {@code TYPE} gives. */
    default String typeName() {
        return tag().slice(1, tag().length()).toString();
    }

    /** The version of the type's layout, or {@link #RAW}. */
    default int version() {
        return tag().at(0);
    }
}
