package io.mortise.rdb;

import static java.util.Objects.requireNonNull;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.keyspace.Key;
import io.mortise.api.keyspace.Keyspace;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.ValueType;
import io.mortise.spi.SystemServer;
import io.mortise.spi.storage.NamedState;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Fills a server's databases, over many commands of a worker. */
final class ServerSink extends KeyBuilder implements RdbSink {

    long loadedKeys;
    long expiredKeys;

    /** The number of values of each module type that no bundle has decoded. */
    final Map<String, Long> rawValues = new TreeMap<>();

    private final long cutoff;
    private final boolean replaces;
    private final @Nullable Map<String, Map<String, Bytes>> heldStates;
    private Call call;
    private Keyspace keyspace;
    private @Nullable Key key;
    private long expiresAt;

    /** Keys and fields whose time is before the cutoff are left out. Named states go into the map, if there is one. */
    ServerSink(Call call, long cutoff, boolean replaces, @Nullable Map<String, Map<String, Bytes>> heldStates) {
        super(cutoff, SystemServer.of(call)::dataType);
        this.cutoff = cutoff;
        this.replaces = replaces;
        this.heldStates = heldStates;
        this.call = call;
        this.keyspace = call.keyspace(0);
    }

    /** Continues in the worker's next command. */
    void resume(Call next) {
        call = next;
        keyspace = next.keyspace(keyspace.index());
        if (key != null) {
            startKey(keyspace, key, expiresAt);
        }
    }

    /** Deletes the key whose value could not be read to its end, if there is one. */
    void abandonKey() {
        if (key != null) {
            keyspace.delete(key);
            key = null;
        }
    }

    @Override
    public boolean select(int database) {
        if (database >= call.server().databaseCount()) {
            return false;
        }
        keyspace = call.keyspace(database);
        return true;
    }

    @Override
    public boolean library(String name, Bytes source) {
        Map<String, Bytes> earlier = heldStates != null
                ? heldStates.getOrDefault(NamedState.FUNCTION_LIBRARIES, Map.of())
                : call.server().state(NamedState.FUNCTION_LIBRARIES).all();
        boolean added = !earlier.containsKey(name);
        state(NamedState.FUNCTION_LIBRARIES, name, source);
        return added || replaces;
    }

    @Override
    public void state(String state, String entry, Bytes value) {
        if (heldStates != null) {
            heldStates.computeIfAbsent(state, absent -> new HashMap<>()).put(entry, value.copy());
        } else {
            SystemServer.of(call).state(state).replace(entry, value.copy());
        }
    }

    @Override
    public void module(ModuleInput fields) {
        if (!ModuleValueFormat.decodes(fields, types)) {
            rawValues.merge(fields.typeName(), 1L, Long::sum);
        }
        super.module(fields);
    }

    @Override
    public boolean beginKey(Bytes name, ValueType type, long keyExpiresAt) {
        key = call.key(name);
        expiresAt = keyExpiresAt;
        startKey(keyspace, key, expiresAt);
        return !keyspace.delete(key) || replaces;
    }

    @Override
    public void endKey() {
        if (Expiry.hasPassed(expiresAt, cutoff)) {
            keyspace.delete(requireNonNull(key));
            expiredKeys++;
        } else {
            finish();
            loadedKeys++;
        }
        key = null;
    }
}
