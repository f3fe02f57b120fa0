package io.mortise.engines.heap.large;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.FrozenValue;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A hash as an {@link ElementTable} whose numbers are expiry times. {@link Expiry#NEVER} is the table's "no number", so a field
 * without a time pays nothing for the feature.
 */
public final class LargeHash extends TableValue implements HashValue {

    public LargeHash(Hasher hasher) {
        this(new ElementTable(hasher));
    }

    private LargeHash(ElementTable table) {
        super(table);
    }

    @Override
    public @Nullable Bytes get(Bytes field) {
        long address = table.find(field);
        return address == ElementTable.ABSENT ? null : table.value(address);
    }

    @Override
    public boolean put(Bytes field, Bytes value, long expiresAt) {
        int tag = table.tag(field);
        long address = table.find(tag, field);
        if (address == ElementTable.ABSENT) {
            table.add(tag, field, value, expiresAt == Expiry.KEEP ? Expiry.NEVER : expiresAt);
            return true;
        }
        table.update(tag, address, value, expiresAt == Expiry.KEEP ? table.number(address) : expiresAt);
        return false;
    }

    @Override
    public long expiresAt(Bytes field) {
        long address = table.find(field);
        return address == ElementTable.ABSENT ? Expiry.ABSENT : table.number(address);
    }

    @Override
    public void expireAt(Bytes field, long expiresAt) {
        int tag = table.tag(field);
        long address = table.find(tag, field);
        table.update(tag, address, table.value(address), expiresAt);
    }

    @Override
    public @Nullable Bytes firstToExpire() {
        long address = table.atRank(0);
        return address == ElementTable.ABSENT ? null : table.key(address);
    }

    @Override
    public void forEach(BiConsumer<Bytes, Bytes> visitor) {
        table.forEach(byAddress(visitor));
    }

    @Override
    public long scan(long cursor, int count, BiConsumer<Bytes, Bytes> visitor) {
        return table.scan(cursor, count, byAddress(visitor));
    }

    @Override
    public Bytes randomField(RandomGenerator random) {
        return table.key(table.random(random));
    }

    @Override
    public FrozenValue freeze() {
        return table.freeze(LargeHash::new);
    }

    private LongConsumer byAddress(BiConsumer<Bytes, Bytes> visitor) {
        return address -> visitor.accept(table.key(address), table.value(address));
    }
}
