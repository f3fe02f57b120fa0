package io.mortise.spi.storage;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Scope;
import io.mortise.api.keyspace.PersistentState;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A {@link PersistentState} with the methods that system bundles need. Changes that are made here are not journalled. */
public interface NamedState extends PersistentState {

    /** The name of the state that maps each function library's name to its source. */
    String FUNCTION_LIBRARIES = "function-libraries";

    /** Replaces all entries. Requires {@link Scope#SERVER}. */
    void replaceAll(Map<String, Bytes> entries);

    /** Replaces one entry, or deletes it if the value is null. Requires {@link Scope#SERVER}. */
    void replace(String name, @Nullable Bytes value);
}
