package io.mortise.core.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Entry;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.api.value.ValueType;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A hash without its expired fields, for a reader that may not delete them, as on a replica. */
final class LiveFields implements HashValue {

    private static final int FIELDS_PER_LOOK = 16;

    private final HashValue hash;
    private final long now;
    private long counted;
    private @Nullable Bytes earliest;

    private LiveFields(HashValue hash, long now) {
        this.hash = hash;
        this.now = now;
    }

    /** The hash itself, unless it has a field to hide. */
    static HashValue of(HashValue hash, long now) {
        Bytes first = hash.firstToExpire();
        return first != null && Expiry.hasPassed(hash.expiresAt(first), now) ? new LiveFields(hash, now) : hash;
    }

    /** Whether the key has expired, or is a hash all of whose fields have. */
    static boolean isGone(Entry entry, long now) {
        return Expiry.hasPassed(entry.expiresAt(), now)
                || (entry.type() == ValueType.HASH
                        && of((HashValue) entry.value(), now) instanceof LiveFields live
                        && live.isEmpty());
    }

    @Override
    public boolean isEmpty() {
        counted = 0;
        long cursor = 0;
        do {
            cursor = scan(cursor, FIELDS_PER_LOOK, (field, value) -> counted++);
        } while (cursor != 0 && counted == 0);
        return counted == 0;
    }

    @Override
    public long size() {
        counted = 0;
        forEach((field, value) -> counted++);
        return counted;
    }

    @Override
    public @Nullable Bytes get(Bytes field) {
        return isLive(field) ? hash.get(field) : null;
    }

    @Override
    public long expiresAt(Bytes field) {
        return isLive(field) ? hash.expiresAt(field) : Expiry.ABSENT;
    }

    @Override
    public @Nullable Bytes firstToExpire() {
        earliest = null;
        forEach((field, value) -> {
            long time = hash.expiresAt(field);
            if (time != Expiry.NEVER && (earliest == null || time < hash.expiresAt(earliest))) {
                earliest = field.copy();
            }
        });
        return earliest;
    }

    @Override
    public void forEach(BiConsumer<Bytes, Bytes> visitor) {
        hash.forEach(onlyLive(visitor));
    }

    @Override
    public long scan(long cursor, int count, BiConsumer<Bytes, Bytes> visitor) {
        return hash.scan(cursor, count, onlyLive(visitor));
    }

    @Override
    public Bytes randomField(RandomGenerator random) {
        Bytes field = hash.randomField(random);
        while (!isLive(field)) {
            field = hash.randomField(random);
        }
        return field;
    }

    @Override
    public boolean put(Bytes field, Bytes value, long expiresAt) {
        return hash.put(field, value, expiresAt);
    }

    @Override
    public boolean remove(Bytes field) {
        return hash.remove(field);
    }

    @Override
    public void expireAt(Bytes field, long expiresAt) {
        hash.expireAt(field, expiresAt);
    }

    private BiConsumer<Bytes, Bytes> onlyLive(BiConsumer<Bytes, Bytes> visitor) {
        return (field, value) -> {
            if (isLive(field)) {
                visitor.accept(field, value);
            }
        };
    }

    private boolean isLive(Bytes field) {
        return !Expiry.hasPassed(hash.expiresAt(field), now);
    }
}
