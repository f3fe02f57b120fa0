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
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Fills a server's databases, over many commands of a worker. */
final class ServerSink extends KeyBuilder implements RdbSink {

    long loadedKeys;
    long expiredKeys;

    private final long cutoff;
    private final boolean replaces;
    private final @Nullable Map<String, Bytes> heldLibraries;
    private Call call;
    private Keyspace keyspace;
    private @Nullable Key key;
    private long expiresAt;

    /** Keys and fields whose time is before the cutoff are left out. Libraries go into the map, if there is one. */
    ServerSink(Call call, long cutoff, boolean replaces, @Nullable Map<String, Bytes> heldLibraries) {
        super(cutoff);
        this.cutoff = cutoff;
        this.replaces = replaces;
        this.heldLibraries = heldLibraries;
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
        if (heldLibraries != null) {
            return heldLibraries.put(name, source.copy()) == null || replaces;
        }
        boolean added = !SystemServer.of(call)
                .state(NamedState.FUNCTION_LIBRARIES)
                .all()
                .containsKey(name);
        SystemServer.of(call).state(NamedState.FUNCTION_LIBRARIES).replace(name, source.copy());
        return added || replaces;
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
