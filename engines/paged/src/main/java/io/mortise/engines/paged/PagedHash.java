package io.mortise.engines.paged;

import io.mortise.api.bytes.Bytes;
import io.mortise.api.engine.Hasher;
import io.mortise.api.value.Expiry;
import io.mortise.api.value.HashValue;
import io.mortise.engines.common.EncodingRules;
import io.mortise.engines.common.Encodings;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.LongConsumer;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** A hash: a byte of flags, the tree of its fields, and two more that hold only the fields that expire. */
final class PagedHash extends PagedValue implements HashValue {

    private static final int HASHED = 1;
    private static final int EVER_TIMED = 2;

    private final EncodingRules rules;
    private final Names fields;

    /** From a field to its time. */
    private final Tree times;

    /** Keys of a time and its field. */
    private final Tree deadlines;

    private boolean everTimed;

    PagedHash(Space space, ByteBuffer source, Hasher hasher, EncodingRules rules) {
        super(space);
        this.rules = rules;
        byte flags = source.get();
        List<Tree> trees = readTrees(source, 3);
        fields = new Names(trees.get(0), hasher, (flags & HASHED) != 0);
        times = trees.get(1);
        deadlines = trees.get(2);
        everTimed = (flags & EVER_TIMED) != 0;
    }

    @Override
    public long size() {
        return fields.size();
    }

    @Override
    public @Nullable Bytes get(Bytes field) {
        long rank = fields.find(field);
        return rank >= 0 ? fields.value(rank) : null;
    }

    @Override
    public boolean put(Bytes field, Bytes value, long expiresAt) {
        space.pages.admit();
        long found = fields.find(field);
        if (!fields.isHashed()
                && !rules.allowsHash(size() + (found < 0 ? 1 : 0), Math.max(field.length(), value.length()))) {
            fields.hashAll();
            found = fields.find(field);
        }
        fields.put(found, field, value);
        if (expiresAt != Expiry.KEEP) {
            expireAt(field, expiresAt);
        }
        return found < 0;
    }

    @Override
    public boolean remove(Bytes field) {
        expireAt(field, Expiry.NEVER);
        return fields.remove(field);
    }

    @Override
    public long expiresAt(Bytes field) {
        return fields.find(field) >= 0 ? timeOf(field) : Expiry.ABSENT;
    }

    @Override
    public void expireAt(Bytes field, long expiresAt) {
        long old = timeOf(field);
        if (old == expiresAt) {
            return;
        }
        if (old != Expiry.NEVER) {
            deadlines.remove(Packing.prefix(field, old));
        }
        if (expiresAt == Expiry.NEVER) {
            times.remove(field);
        } else {
            everTimed = true;
            times.put(field, Packing.pack(expiresAt));
            deadlines.put(Packing.prefix(field, expiresAt), Bytes.EMPTY);
        }
    }

    @Override
    public @Nullable Bytes firstToExpire() {
        return deadlines.isEmpty() ? null : Packing.rest(deadlines.key(0), 1);
    }

    @Override
    public void forEach(BiConsumer<Bytes, Bytes> visitor) {
        fields.forEach(byRank(visitor));
    }

    @Override
    public long scan(long cursor, int count, BiConsumer<Bytes, Bytes> visitor) {
        return fields.scan(cursor, count, byRank(visitor));
    }

    @Override
    public Bytes randomField(RandomGenerator random) {
        return fields.randomName(random);
    }

    @Override
    long deadline() {
        return deadlines.isEmpty() ? Expiry.NEVER : Packing.number(deadlines.key(0), 0);
    }

    @Override
    String encoding() {
        return fields.isHashed() ? Encodings.HASHTABLE : everTimed ? Encodings.LISTPACK_EX : Encodings.LISTPACK;
    }

    @Override
    int headerLength() {
        return 1;
    }

    @Override
    void writeHeader(ByteBuffer target) {
        target.put((byte) ((fields.isHashed() ? HASHED : 0) | (everTimed ? EVER_TIMED : 0)));
    }

    private LongConsumer byRank(BiConsumer<Bytes, Bytes> visitor) {
        return rank -> visitor.accept(fields.name(rank), fields.value(rank));
    }

    private long timeOf(Bytes field) {
        Bytes time = times.get(field);
        return time == null ? Expiry.NEVER : Packing.number(time, 0);
    }
}
