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
    private static final int HAD_FIELD_EXPIRY = 2;

    private final EncodingRules rules;
    private final MemberTree fields;

    /** From a field to its time. */
    private final BTree times;

    /** Keys of a time and its field. */
    private final BTree deadlines;

    private boolean hadFieldExpiry;

    PagedHash(PageSpace space, ByteBuffer source, Hasher hasher, EncodingRules rules) {
        super(space);
        this.rules = rules;
        byte flags = source.get();
        List<BTree> trees = readTrees(source, 3);
        fields = new MemberTree(trees.get(0), hasher, (flags & HASHED) != 0);
        times = trees.get(1);
        deadlines = trees.get(2);
        hadFieldExpiry = (flags & HAD_FIELD_EXPIRY) != 0;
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
        space.pages.checkWritable();
        long found = fields.find(field);
        if (!fields.isHashed()
                && !rules.allowsHash(size() + (found < 0 ? 1 : 0), Math.max(field.length(), value.length()))) {
            fields.convertToHashed();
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
            deadlines.remove(BigEndian.prefix(field, old));
        }
        if (expiresAt == Expiry.NEVER) {
            times.remove(field);
        } else {
            hadFieldExpiry = true;
            times.put(field, BigEndian.pack(expiresAt));
            deadlines.put(BigEndian.prefix(field, expiresAt), Bytes.EMPTY);
        }
    }

    @Override
    public @Nullable Bytes firstToExpire() {
        return deadlines.isEmpty() ? null : BigEndian.rest(deadlines.key(0), 1);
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
        return deadlines.isEmpty() ? Expiry.NEVER : BigEndian.number(deadlines.key(0), 0);
    }

    @Override
    String encoding() {
        return fields.isHashed() ? Encodings.HASHTABLE : hadFieldExpiry ? Encodings.LISTPACK_EX : Encodings.LISTPACK;
    }

    @Override
    int headerLength() {
        return 1;
    }

    @Override
    void writeHeader(ByteBuffer target) {
        target.put((byte) ((fields.isHashed() ? HASHED : 0) | (hadFieldExpiry ? HAD_FIELD_EXPIRY : 0)));
    }

    private LongConsumer byRank(BiConsumer<Bytes, Bytes> visitor) {
        return rank -> visitor.accept(fields.name(rank), fields.value(rank));
    }

    private long timeOf(Bytes field) {
        Bytes time = times.get(field);
        return time == null ? Expiry.NEVER : BigEndian.number(time, 0);
    }
}
