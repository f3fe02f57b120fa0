package io.mortise.distribution.replication.indexplugin;

import io.mortise.api.Extension;
import io.mortise.api.Server;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.Command;
import io.mortise.api.command.Family;
import io.mortise.api.command.Flag;
import io.mortise.api.command.Scope;
import io.mortise.api.keyspace.Indexer;
import io.mortise.api.keyspace.Indexing;
import io.mortise.api.keyspace.Key;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.StringValue;
import io.mortise.api.value.Value;
import io.mortise.api.value.ValueType;
import io.mortise.spi.SystemServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.osgi.service.component.annotations.Component;

/**
 * Indexes the first three databases, and compares the indexes with a scan. It checks each call of the kernel too, and keeps
 * its list of databases in a persistent state, as a search bundle keeps its definitions.
 */
@Component
public final class TestIndex implements Extension {

    private static final String STATE = "test-index";

    private final Map<String, Index> indexes = new ConcurrentHashMap<>();

    @Override
    public List<Command> commands() {
        return List.of(
                declare("INDEX.CREATE", Flag.WRITE).handler(call -> {
                    call.putState(STATE, call.bytes(1).toString(), Bytes.EMPTY);
                    call.reply().ok();
                }),
                declare("INDEX.CHECK", Flag.READ_ONLY)
                        .handler(call -> call.reply().bulk(check(call))));
    }

    @Override
    public void start(Server server) {
        server.state(STATE)
                .listen(() -> server.state(STATE)
                        .all()
                        .keySet()
                        .forEach(database -> indexes.computeIfAbsent(
                                database, absent -> new Index(server, Integer.parseInt(database)))));
    }

    private static Command.Builder declare(String name, Flag flag) {
        return Family.of("test")
                .command(name, "database")
                .summary("For a test.")
                .arity(2)
                .flags(flag)
                .scope(Scope.SERVER);
    }

    /** It scans the stored keys, so that keys and fields which have expired but are not deleted yet count on both sides. */
    private String check(Call call) {
        Index index = indexes.get(call.bytes(1).toString());
        if (index == null || !index.indexing.built().isDone()) {
            return index == null ? "no index" : "building";
        }
        index.indexing.built().join();
        Map<Bytes, Item> scanned = new HashMap<>();
        try {
            SystemServer.of(call).snapshots().visitAll((database, name, type, value, expiresAt) -> {
                if (database == call.integer(1) && index.covers(name)) {
                    scanned.put(name.copy(), new Item(digest(type, value), expiresAt));
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return scanned.equals(index.items) ? "equal " + scanned.size() : "scan " + scanned + ", index " + index.items;
    }

    private static String digest(ValueType type, Value value) {
        long[] sum = {0};
        if (value instanceof HashValue hash) {
            hash.forEach(
                    (field, content) -> sum[0] += 31L * field.hashCode() + content.hashCode() + hash.expiresAt(field));
        } else if (value instanceof StringValue string) {
            sum[0] = string.read(0, (int) Math.min(string.size(), 1000)).hashCode();
        }
        return type + " " + value.size() + " " + sum[0];
    }

    private record Item(String digest, long expiresAt) {}

    private static final class Index implements Indexer {

        final Map<Bytes, Item> items = new ConcurrentHashMap<>();
        final Indexing indexing;

        Index(Server server, int database) {
            indexing = server.index(database, this);
        }

        @Override
        public boolean covers(Bytes name) {
            return name.hashCode() % 5 != 0;
        }

        @Override
        public void add(Key key, ValueType type, Value value, long expiresAt) {
            require(items.put(key.name().copy(), new Item(digest(type, value), expiresAt)) == null, "added twice", key);
        }

        @Override
        public void remove(Key key, ValueType type, Value value) {
            Item old = items.remove(key.name());
            require(old != null && old.digest().equals(digest(type, value)), "removed with another value", key);
        }

        @Override
        public void expiryChanged(Key key, long expiresAt) {
            require(
                    items.computeIfPresent(key.name(), (name, old) -> new Item(old.digest(), expiresAt)) != null,
                    "is missing",
                    key);
        }

        @Override
        public void clear() {
            items.clear();
        }

        private static void require(boolean holds, String fault, Key key) {
            if (!holds) {
                throw new IllegalStateException(key.name() + " " + fault);
            }
        }
    }
}
