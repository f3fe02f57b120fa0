package io.mortise.api.keyspace;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.command.CommandException;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A {@link DataType}'s hash, without the field that holds the tag. Removing the last other field also removes the tag.
 */
record TaggedHash(HashValue whole, Bytes tag) implements HashValue {

    @Override
    public long size() {
        return Math.max(0, whole.size() - 1);
    }

    @Override
    public @Nullable Bytes get(Bytes field) {
        return isReserved(field) ? null : whole.get(field);
    }

    @Override
    public boolean put(Bytes field, Bytes value, long expiresAt) {
        if (isReserved(field)) {
            throw new CommandException("ERR that field is reserved for the name of the key's type");
        }
        requireLasting(expiresAt);
        if (whole.isEmpty()) {
            whole.put(DataType.MARK, tag, Expiry.NEVER);
        }
        return whole.put(field, value, expiresAt);
    }

    @Override
    public boolean remove(Bytes field) {
        boolean removed = !isReserved(field) && whole.remove(field);
        if (removed && isEmpty()) {
            whole.remove(DataType.MARK);
        }
        return removed;
    }

    @Override
    public long expiresAt(Bytes field) {
        return isReserved(field) ? Expiry.ABSENT : whole.expiresAt(field);
    }

    @Override
    public void expireAt(Bytes field, long expiresAt) {
        requireLasting(expiresAt);
        whole.expireAt(field, expiresAt);
    }

    @Override
    public @Nullable Bytes firstToExpire() {
        return whole.firstToExpire();
    }

    @Override
    public void forEach(BiConsumer<Bytes, Bytes> visitor) {
        whole.forEach(skippingTag(visitor));
    }

    @Override
    public long scan(long cursor, int count, BiConsumer<Bytes, Bytes> visitor) {
        return whole.scan(cursor, count, skippingTag(visitor));
    }

    @Override
    public Bytes randomField(RandomGenerator random) {
        if (isEmpty()) {
            throw new IllegalStateException("The hash is empty");
        }
        Bytes field;
        do {
            field = whole.randomField(random);
        } while (isReserved(field));
        return field;
    }

    /** Fields must not expire. After the last one had expired, the tag alone would keep the key alive. */
    private static void requireLasting(long expiresAt) {
        if (expiresAt != Expiry.NEVER && expiresAt != Expiry.KEEP) {
            throw new IllegalArgumentException("The fields of a bundle's data type cannot expire, but its key can");
        }
    }

    private static BiConsumer<Bytes, Bytes> skippingTag(BiConsumer<Bytes, Bytes> visitor) {
        return (field, value) -> {
            if (!isReserved(field)) {
                visitor.accept(field, value);
            }
        };
    }

    private static boolean isReserved(Bytes field) {
        return field.equals(DataType.MARK);
    }
}
