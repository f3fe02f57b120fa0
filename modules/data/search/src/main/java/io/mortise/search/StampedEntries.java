package io.mortise.search;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.search.text.ArgumentReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A shard's definitions, each with the stamp of its last change. Of two versions of an entry, the one with the higher stamp
 * counts. Shards therefore come to the same definitions in whatever order they merge. A deleted entry keeps its stamp, so that
 * a shard that has missed the deletion does not bring the entry back.
 */
final class StampedEntries {

    /** In the persistent state, an entry's stamp has this prefix before the entry's name. */
    private static final String PREFIX = "stamp:";

    private static final Comparator<Version> OLDEST_FIRST =
            Comparator.comparingLong(Version::stamp).thenComparing(Version::value);

    private final SortedMap<String, Version> versions = new TreeMap<>();
    private volatile @Nullable Bytes digest;

    /** @param value is empty for a deleted entry */
    record Version(long stamp, Bytes value) {}

    /** An entry that was made outside a cluster has the stamp 0. */
    static StampedEntries of(Map<String, Bytes> state) {
        StampedEntries entries = new StampedEntries();
        for (String key : state.keySet()) {
            String name = key.startsWith(PREFIX) ? key.substring(PREFIX.length()) : key;
            entries.versions.put(name, new Version(stampIn(state, name), state.getOrDefault(name, Bytes.EMPTY)));
        }
        return entries;
    }

    static String stampKey(String name) {
        return PREFIX + name;
    }

    static long stampIn(Map<String, Bytes> state, String name) {
        List<Bytes> stamp = Entry.decode(state.get(stampKey(name)));
        return stamp.isEmpty() ? 0 : Long.parseLong(stamp.get(0).toString());
    }

    /** Reads what one or several shards have {@linkplain #encode encoded}, and keeps the newest version of each entry. */
    static StampedEntries decode(List<Bytes> strings) {
        StampedEntries entries = new StampedEntries();
        for (ArgumentReader reader = new ArgumentReader(strings); reader.hasNext(); ) {
            String name = new String(reader.bytes().toArray(), StandardCharsets.ISO_8859_1);
            Version version = new Version(reader.longCount(), reader.bytes());
            if (name.startsWith(PREFIX) || !isWellFormed(version.value())) {
                throw new CommandException("ERR the definition is damaged");
            }
            entries.versions.merge(name, version, (one, other) -> OLDEST_FIRST.compare(one, other) > 0 ? one : other);
        }
        return entries;
    }

    /** Returns each entry's name, stamp and value. */
    List<Bytes> encode() {
        List<Bytes> strings = new ArrayList<>();
        versions.forEach((name, version) -> strings.addAll(List.of(
                Bytes.wrap(name.getBytes(StandardCharsets.ISO_8859_1)), Bytes.of(version.stamp()), version.value())));
        return strings;
    }

    Bytes digest() {
        Bytes known = digest;
        if (known == null) {
            known = sha256(encode());
            digest = known;
        }
        return known;
    }

    void forEachNewerThan(StampedEntries other, BiConsumer<String, Version> action) {
        versions.forEach((name, version) -> {
            Version theirs = other.versions.get(name);
            if (theirs == null || OLDEST_FIRST.compare(version, theirs) > 0) {
                action.accept(name, version);
            }
        });
    }

    private static boolean isWellFormed(Bytes value) {
        try {
            return value.isEmpty() || !Entry.decode(value).isEmpty();
        } catch (IllegalArgumentException e) {
            return false;
        }
    }

    private static Bytes sha256(List<Bytes> strings) {
        try {
            MessageDigest hash = MessageDigest.getInstance("SHA-256");
            for (Bytes string : strings) {
                hash.update(ByteBuffer.allocate(Integer.BYTES)
                        .putInt(string.length())
                        .array());
                hash.update(string.array(), string.offset(), string.length());
            }
            return Bytes.wrap(hash.digest());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every Java has SHA-256", e);
        }
    }
}
