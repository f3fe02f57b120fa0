package io.mortise.spi.storage;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Scope;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A map that a bundle keeps beside the keys, such as the sources of the function libraries. The kernel holds the map,
 * so it survives an upgrade of the bundle and is part of every snapshot. The kernel does not journal its changes.
 */
public interface NamedState {

    /** The name of the state that maps each function library's name to its source. */
    String FUNCTION_LIBRARIES = "function-libraries";

    /** The entries as they are now. The returned map never changes. */
    Map<String, Bytes> all();

    /** Replaces all entries. Requires {@link Scope#SERVER}. */
    void replaceAll(Map<String, Bytes> entries);

    /** Replaces one entry, or deletes it if the value is null. Requires {@link Scope#SERVER}. */
    void replace(String name, @Nullable Bytes value);

    /** A number that starts at 0, and rises with every change. */
    long version();
}
