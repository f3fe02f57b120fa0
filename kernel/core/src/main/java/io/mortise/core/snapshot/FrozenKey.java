package io.mortise.core.snapshot;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.value.ValueType;

/** A key as it was when the snapshot began. */
record FrozenKey(int database, Bytes name, ValueType type, FrozenValue frozen, long expiresAt) {}
