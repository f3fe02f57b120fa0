package io.mortise.api.keyspace;

import io.mortise.api.value.ValueType;

/** The classes of keyspace events, by which {@code notify-keyspace-events} selects them. */
public enum EventClass {
    /** Events for keys of any type, such as {@code del}. */
    GENERIC,
    /** Changes to strings. */
    STRING,
    /** Changes to lists. */
    LIST,
    /** Changes to sets. */
    SET,
    /** Changes to hashes. */
    HASH,
    /** Changes to sorted sets. */
    SORTED_SET,
    /** Changes to streams. */
    STREAM,
    /** A key expired. */
    EXPIRED,
    /** A key was deleted to make room. */
    EVICTED,
    /** A read found no key. */
    MISS,
    /** A key was created. */
    NEW,
    /** A key's whole value was replaced. */
    OVERWRITTEN,
    /** A key's value was replaced by one of another type. */
    TYPE_CHANGED,
    /** Changes to a plug-in's own data type. */
    MODULE,
    /** Changes to arrays. */
    ARRAY;

    /** The class of changes to a value of the type. */
    public static EventClass of(ValueType type) {
        return switch (type) {
            case STRING -> STRING;
            case LIST -> LIST;
            case SET -> SET;
            case SORTED_SET -> SORTED_SET;
            case HASH -> HASH;
            case STREAM -> STREAM;
            case MODULE -> MODULE;
        };
    }
}
