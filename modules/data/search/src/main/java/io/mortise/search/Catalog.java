package io.mortise.search;

import static java.util.Objects.requireNonNullElse;

import io.mortise.api.Server;
import io.mortise.api.Subscription;
import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.Call;
import io.mortise.api.command.CommandException;
import io.mortise.api.keyspace.RawModuleValue;
import io.mortise.search.schema.Schema;
import io.mortise.search.text.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The indexes, aliases, synonyms and dictionaries. A command only changes the persistent state. The catalog follows that
 * state, so it treats commands, loading and a primary's stream alike. Changes come while no other command runs.
 */
final class Catalog {

    static final String NOTHING_TO_DROP = "Unknown Index name";

    private static final Logger LOG = LoggerFactory.getLogger(Catalog.class);
    private static final String STATE = "search";

    private final List<Subscription> subscriptions = new ArrayList<>();
    private volatile Map<String, Bytes> entries = Map.of();
    private volatile Map<String, Bytes> fromRedis = Map.of();
    private volatile Map<String, LiveIndex> indexes = Map.of();

    /** The entries with their stamps. Only a cluster needs them, so they are made on demand. */
    private volatile @Nullable StampedEntries stamped;

    /** Why each index that has a definition could not be opened. */
    private volatile Map<String, String> unusable = Map.of();

    void open(Server server) {
        subscriptions.add(server.state(STATE).listen(() -> follow(server)));
        subscriptions.add(server.state(RawModuleValue.AUXILIARY_STATE).listen(() -> readRedisDefinitions(server)));
        readRedisDefinitions(server);
    }

    synchronized void close() {
        subscriptions.forEach(Subscription::close);
        indexes.values().forEach(LiveIndex::close);
        indexes = Map.of();
    }

    Collection<LiveIndex> indexes() {
        return indexes.values();
    }

    List<String> names(Entry kind) {
        return kind.names(entries);
    }

    boolean has(Entry kind, String name) {
        return entries.containsKey(kind.key(name));
    }

    /** Returns an empty list if there is no such entry. */
    List<String> get(Entry kind, String name) {
        return Entry.decode(entries.get(kind.key(name))).stream()
                .map(Text::decode)
                .toList();
    }

    /** The name of the index that has that name or alias, or null. */
    @Nullable
    String resolve(String name) {
        return has(Entry.INDEX, name)
                ? name
                : get(Entry.ALIAS, name).stream().findFirst().orElse(null);
    }

    boolean isEmpty() {
        return entries.isEmpty();
    }

    static String noSuchIndex(String name) {
        return Text.excerpt(name) + ": no such index";
    }

    /** The index that the first argument names. */
    LiveIndex index(Call call) {
        return index(call, SearchFamily.text(call, 1), Catalog::noSuchIndex);
    }

    /** @param unknownError makes the error for a name that is neither an index's nor an alias */
    LiveIndex index(Call call, String given, UnaryOperator<String> unknownError) {
        String name = requireNonNullElse(resolve(given), given);
        LiveIndex index = indexes.get(name);
        if (index == null || call.session().database() != 0) {
            throw new CommandException(unusable.getOrDefault(name, unknownError.apply(given)));
        }
        return index;
    }

    /** Call it within a command, so that the entries do not change meanwhile. */
    StampedEntries stamped() {
        StampedEntries known = stamped;
        if (known == null) {
            known = StampedEntries.of(entries);
            stamped = known;
        }
        return known;
    }

    Bytes digest() {
        return stamped().digest();
    }

    /** Sets an entry, or deletes it if there are no strings. */
    void put(Call call, Entry kind, String name, List<String> strings) {
        if (!strings.isEmpty() || has(kind, name)) {
            String key = kind.key(name);
            adoptRedisDefinitions(call);
            call.putState(STATE, key, strings.isEmpty() ? null : Entry.encode(strings));
            if (call.server().isClustered()) {
                putStamp(call, key, Math.max(call.now(), StampedEntries.stampIn(entries, key) + 1));
            }
        }
    }

    /** Takes the entries of other shards that are newer. */
    void merge(Call call, StampedEntries others) {
        others.forEachNewerThan(stamped(), (key, version) -> {
            adoptRedisDefinitions(call);
            call.putState(STATE, key, version.value().isEmpty() ? null : version.value());
            putStamp(call, key, version.stamp());
        });
    }

    void drop(Call call, String name) {
        for (String alias : names(Entry.ALIAS)) {
            if (get(Entry.ALIAS, alias).contains(name)) {
                put(call, Entry.ALIAS, alias, List.of());
            }
        }
        put(call, Entry.SYNONYMS, name, List.of());
        put(call, Entry.INDEX, name, List.of());
    }

    void dropAll(Call call) {
        adoptRedisDefinitions(call);
        entries.keySet().forEach(key -> call.putState(STATE, key, null));
    }

    private static void putStamp(Call call, String key, long stamp) {
        call.putState(STATE, StampedEntries.stampKey(key), Entry.encode(List.of(Long.toString(stamp))));
    }

    /** Until the first change, the definitions from Redis stay in its own record, so that Redis can load them again. */
    private void adoptRedisDefinitions(Call call) {
        if (!fromRedis.isEmpty()) {
            entries.forEach((key, value) -> call.putState(STATE, key, value));
            call.putState(RawModuleValue.AUXILIARY_STATE, RedisDefinitions.RECORD, null);
        }
    }

    private void readRedisDefinitions(Server server) {
        Bytes record = server.state(RawModuleValue.AUXILIARY_STATE).all().get(RedisDefinitions.RECORD);
        try {
            fromRedis = record == null ? Map.of() : RedisDefinitions.read(record);
        } catch (IllegalArgumentException e) {
            fromRedis = Map.of();
            LOG.error(
                    "The search indexes that Redis has saved cannot be read, so create them again: {}", e.getMessage());
        }
        follow(server);
    }

    private synchronized void follow(Server server) {
        Map<String, Bytes> before = entries;
        Map<String, Bytes> merged = new HashMap<>(fromRedis);
        merged.putAll(server.state(STATE).all());
        entries = merged;
        stamped = null;
        if (entries.isEmpty() && before.isEmpty()) {
            return;
        }
        Map<String, LiveIndex> next = new HashMap<>();
        Map<String, String> failed = new HashMap<>();
        indexes.forEach((name, index) -> {
            if (Objects.equals(before.get(Entry.INDEX.key(name)), entries.get(Entry.INDEX.key(name)))) {
                next.put(name, index);
            } else {
                index.close();
            }
        });
        for (String name : names(Entry.INDEX)) {
            try {
                boolean isNew = !next.containsKey(name);
                LiveIndex index = next.computeIfAbsent(
                        name,
                        unused -> new LiveIndex(
                                name, new Schema(Entry.decode(entries.get(Entry.INDEX.key(name)))), server));
                if (isNew
                        || !Objects.equals(
                                before.get(Entry.SYNONYMS.key(name)), entries.get(Entry.SYNONYMS.key(name)))) {
                    index.setSynonyms(new Synonyms(get(Entry.SYNONYMS, name)));
                }
            } catch (RuntimeException | LinkageError e) {
                failed.put(name, "The index " + Text.excerpt(name) + " cannot be opened: " + e.getMessage());
                LOG.error("The search index {} cannot be opened. Its definition is kept", name, e);
            }
        }
        indexes = next;
        unusable = failed;
    }
}
