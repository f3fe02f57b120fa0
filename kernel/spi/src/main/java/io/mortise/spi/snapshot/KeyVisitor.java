package io.mortise.spi.snapshot;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.io.IOException;

/** Reads whole keys, one at a time. */
@FunctionalInterface
public interface KeyVisitor {

    /**
     * The name and the value are good only during the call, and the value supports what {@link FrozenValue} promises.
     *
     * @param expiresAt a time, or {@link Expiry#NEVER}
     */
    void visit(int database, Bytes name, ValueType type, Value value, long expiresAt) throws IOException;
}
