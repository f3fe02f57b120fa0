package io.mortise.spi.snapshot;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import java.io.IOException;

/** Receives the keys of a snapshot, one at a time. A bundle implements it. */
@FunctionalInterface
public interface KeyVisitor {

    /**
     * Receives one key. The name and the value are valid only during the call. The value supports the operations that
     * {@link FrozenValue#value} lists.
     *
     * @param expiresAt a time in Unix milliseconds, or {@link Expiry#NEVER}
     */
    void visit(int database, Bytes name, ValueType type, Value value, long expiresAt) throws IOException;
}
