package io.mortise.testkit;

import io.mortise.client.Request;
import java.util.List;
import java.util.Locale;

/** The storage engines that the command tests run on, and the ways in which they are meant to differ. */
public enum Engine {
    HEAP,
    CHRONICLE,
    MAPDB,
    ROCKSDB;

    /** Whether settings such as {@code hash-max-listpack-entries} decide how the engine stores a collection. */
    public boolean followsThresholds() {
        return this == HEAP;
    }

    /** Returns the choices of small thresholds, or not, that make a difference to the engine. */
    public List<Boolean> smallThresholds() {
        return followsThresholds() ? List.of(false, true) : List.of(false);
    }

    /** Whether the engine may name another encoding than Redis does in its reply. */
    public boolean mayDiffer(Request request) {
        return !followsThresholds() && request.toString().startsWith("OBJECT ENCODING ");
    }

    /** Returns the value for the {@code storage-engine} setting. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
