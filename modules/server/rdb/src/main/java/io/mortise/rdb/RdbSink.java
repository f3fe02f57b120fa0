package io.mortise.rdb;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.ValueType;

/** Takes what an {@link RdbReader} finds. */
interface RdbSink extends ValueSink {

    /** Makes a database the one for the keys that follow, and tells whether it exists. */
    boolean select(int database);

    /** Takes a function library, and tells whether its name is new. */
    boolean library(String name, Bytes source);

    /** Takes an entry of any other named state. */
    default void state(String state, String entry, Bytes value) {}

    /** Begins a key, whose value follows, and tells whether its name is new. */
    boolean beginKey(Bytes name, ValueType type, long expiresAt);

    void endKey();
}
