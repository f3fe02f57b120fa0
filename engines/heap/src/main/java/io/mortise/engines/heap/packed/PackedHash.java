package io.mortise.engines.heap.packed;

import static io.mortise.engines.heap.memory.LittleEndian.getLong;
import static io.mortise.engines.heap.memory.LittleEndian.putInt;
import static io.mortise.engines.heap.memory.LittleEndian.putLong;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.engines.heap.large.LargeHash;
import java.util.function.BiConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * A hash, with its fields in the order in which they were added. Packed or large, it keeps the payload's field deadline.
 *
 * <pre>
 * HASH:        | count | field | value | field | value | ...
 * TIMED_HASH:  | count | field | value | expiry time: 8 | field | value | expiry time: 8 | ...
 * </pre>
 */
final class PackedHash extends PackedCollection implements HashValue {

    PackedHash(Payload payload) {
        super(payload);
    }

    @Override
    public @Nullable Bytes get(Bytes field) {
        if (isLarge()) {
            return large().get(field);
        }
        int at = find(field);
        return at == ABSENT ? null : valueAt(payload.array(), at);
    }

    @Override
    public boolean put(Bytes field, Bytes value, long expiresAt) {
        boolean added = isLarge() ? large().put(field, value, expiresAt) : putPacked(field, value, expiresAt);
        updateDeadline(expiresAt);
        return added;
    }

    @Override
    public boolean remove(Bytes field) {
        boolean removed = isLarge() ? large().remove(field) : removeItems(field);
        updateDeadline(Expiry.NEVER);
        return removed;
    }

    @Override
    public long expiresAt(Bytes field) {
        if (isLarge()) {
            return large().expiresAt(field);
        }
        int at = find(field);
        return at == ABSENT ? Expiry.ABSENT : timeAt(payload.array(), at);
    }

    @Override
    public void expireAt(Bytes field, long expiresAt) {
        if (isLarge()) {
            large().expireAt(field, expiresAt);
        } else {
            setTime(find(field), expiresAt);
        }
        updateDeadline(expiresAt);
    }

    @Override
    public @Nullable Bytes firstToExpire() {
        if (payload.fieldDeadline() == Expiry.NEVER) {
            return null;
        }
        return isLarge() ? large().firstToExpire() : PrefixedBytes.read(payload.array(), earliest());
    }

    @Override
    public void forEach(BiConsumer<Bytes, Bytes> visitor) {
        if (isLarge()) {
            large().forEach(visitor);
            return;
        }
        byte[] array = payload.array();
        int end = payload.end();
        for (int at = first(); at < end; at = next(array, at)) {
            visitor.accept(PrefixedBytes.read(array, at), valueAt(array, at));
        }
    }

    @Override
    public long scan(long cursor, int count, BiConsumer<Bytes, Bytes> visitor) {
        if (isLarge()) {
            return large().scan(cursor, count, visitor);
        }
        forEach(visitor);
        return 0;
    }

    @Override
    public Bytes randomField(RandomGenerator random) {
        return isLarge()
                ? large().randomField(random)
                : PrefixedBytes.read(payload.array(), skip(first(), random.nextInt(count())));
    }

    @Override
    int next(byte[] array, int at) {
        return PrefixedBytes.skip(array, PrefixedBytes.skip(array, at)) + timeBytes();
    }

    private boolean putPacked(Bytes field, Bytes value, long expiresAt) {
        int at = find(field);
        boolean added = at == ABSENT;
        int longest = Math.max(field.length(), value.length());
        if (!payload.encodingRules().allowsHash(count() + (added ? 1L : 0L), longest)
                || !hasRoomFor((long) field.length() + value.length() + (long) count() * Long.BYTES)) {
            return convertToLarge().put(field, value, expiresAt);
        }
        at = added ? append(field, value) : replaceValue(at, value);
        if (added || expiresAt != Expiry.KEEP) {
            setTime(at, expiresAt == Expiry.KEEP ? Expiry.NEVER : expiresAt);
        }
        return added;
    }

    private int append(Bytes field, Bytes value) {
        int at = insertGap(payload.end(), PrefixedBytes.size(field) + PrefixedBytes.size(value) + timeBytes());
        PrefixedBytes.write(payload.array(), PrefixedBytes.write(payload.array(), at, field), value);
        return at;
    }

    /** Returns the item's offset, which may have changed. */
    private int replaceValue(int at, Bytes value) {
        int from = PrefixedBytes.skip(payload.array(), at);
        int gap = payload.splice(from, PrefixedBytes.skip(payload.array(), from), PrefixedBytes.size(value));
        PrefixedBytes.write(payload.array(), gap, value);
        return gap - (from - at);
    }

    private void setTime(int at, long time) {
        if (isTimed()) {
            putLong(payload.array(), next(payload.array(), at) - Long.BYTES, time);
        } else if (time != Expiry.NEVER) {
            addTimes(at, time);
        }
    }

    /** Converts to the timed format, in which only the item at the offset has a time. */
    private void addTimes(int timedItem, long time) {
        byte[] array = payload.array();
        byte[] timed = new byte[payload.length() + count() * Long.BYTES];
        putInt(timed, 0, count());
        int target = COUNT_BYTES;
        int end = payload.end();
        for (int at = first(); at < end; at = next(array, at)) {
            int length = next(array, at) - at;
            System.arraycopy(array, at, timed, target, length);
            putLong(timed, target + length, at == timedItem ? time : Expiry.NEVER);
            target += length + Long.BYTES;
        }
        payload.setPacked(ValueFormat.TIMED_HASH, Bytes.wrap(timed));
    }

    /** Follows a change that wrote the given time. It costs nothing while no field expires. */
    private void updateDeadline(long written) {
        if (written < 0 && payload.fieldDeadline() == Expiry.NEVER) {
            return;
        }
        if (isLarge()) {
            Bytes field = large().firstToExpire();
            payload.setFieldDeadline(field == null ? Expiry.NEVER : large().expiresAt(field));
        } else {
            payload.setFieldDeadline(count() == 0 ? Expiry.NEVER : timeAt(payload.array(), earliest()));
        }
    }

    /** The item that expires first. Compared as unsigned, {@link Expiry#NEVER} is the latest time. */
    private int earliest() {
        byte[] array = payload.array();
        int end = payload.end();
        int found = first();
        long earliest = Expiry.NEVER;
        for (int at = found; at < end; at = next(array, at)) {
            long time = timeAt(array, at);
            if (Long.compareUnsigned(time, earliest) < 0) {
                found = at;
                earliest = time;
            }
        }
        return found;
    }

    private HashValue convertToLarge() {
        LargeHash large = new LargeHash(payload.hasher());
        byte[] array = payload.array();
        int end = payload.end();
        for (int at = first(); at < end; at = next(array, at)) {
            large.put(PrefixedBytes.read(array, at), valueAt(array, at), timeAt(array, at));
        }
        payload.setLarge(ValueFormat.LARGE_HASH, large);
        return large;
    }

    private static Bytes valueAt(byte[] array, int at) {
        return PrefixedBytes.read(array, PrefixedBytes.skip(array, at));
    }

    private long timeAt(byte[] array, int at) {
        return isTimed() ? getLong(array, next(array, at) - Long.BYTES) : Expiry.NEVER;
    }

    private boolean isTimed() {
        return payload.format() == ValueFormat.TIMED_HASH;
    }

    private int timeBytes() {
        return isTimed() ? Long.BYTES : 0;
    }

    private HashValue large() {
        return (HashValue) payload.large();
    }
}
